package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kaptinlin/jsonrepair"

	"github.com/relata/relata/internal/hint"
)

// Errors of Decode that callers act on.
var (
	// ErrTruncated means that the reply ran into its cap, so nothing in it can be trusted to be whole.
	ErrTruncated = errors.New("the reply was cut off at its token limit")
	// ErrEmpty means that the model wrote no answer.
	ErrEmpty = errors.New("the reply is empty")
)

var reasoningAdvice = hint.Of(
	"raise model.max_reply_tokens, or lower the reasoning budget (reasoning_effort in model.extra)")

// jsonrepair is recursive, and takes cubic time over tangled quotes, so it is given only small, light damage.
const (
	maxRepairSize  = 16 << 10
	maxRepairDepth = 32
	maxRepairSnags = 8
)

// Decode finds the JSON object that answers the request, and unmarshals it. The object must have one of keys at its
// top level; with no keys, it must have any. Of several, the longest is taken, or the last in a model's reasoning.
func Decode(reply Reply, into any, keys ...string) error {
	text, thinking := strings.TrimSpace(strings.TrimPrefix(reply.Content, "\ufeff")), false
	if rest, ok := strings.CutPrefix(text, "<think>"); ok {
		_, text, ok = strings.Cut(rest, thinkEnd)
		text = strings.TrimSpace(text)
		thinking = !ok || text == ""
	}
	switch {
	case reply.Truncated && (reply.Reasoned || thinking):
		return fmt.Errorf("%w while the model was still reasoning%s", ErrTruncated, reasoningAdvice)
	case reply.Truncated:
		return ErrTruncated
	case thinking:
		return fmt.Errorf("%w but for the model's reasoning%s", ErrEmpty, reasoningAdvice)
	case text == "":
		return ErrEmpty
	}
	err := decode(text, reply.Reasoned, into, keys)
	switch {
	case err == nil:
		return nil
	case reply.Reasoned:
		return fmt.Errorf("%w, with no answer in the reasoning %q (%w)%s", ErrEmpty, excerpt(text), err, reasoningAdvice)
	}
	return fmt.Errorf("%w; the reply starts: %s", err, excerpt(text))
}

func decode(text string, reasoned bool, into any, keys []string) error {
	found, err := findAnswer(text, reasoned, keys)
	if err != nil {
		return err
	}
	// Unmarshal checks the syntax before it writes anything.
	err = json.Unmarshal([]byte(found.text), into)
	_, broken := errors.AsType[*json.SyntaxError](err)
	if broken && !reasoned && found.repairable() {
		if repaired, ok := repair(found.text); ok && scanObject(repaired, keys).answers {
			err = json.Unmarshal([]byte(repaired), into)
		}
	}
	if err != nil {
		return fmt.Errorf("the reply is not the JSON that was asked for: %w", err)
	}
	return nil
}

func repair(text string) (string, bool) {
	repaired, err := jsonrepair.Repair(text)
	return repaired, err == nil && strings.HasPrefix(repaired, "{")
}

const thinkEnd = "</think>"

func findAnswer(text string, last bool, keys []string) (object, error) {
	var best object
	restarts := 0
	for i := 0; i < len(text); i++ {
		if text[i] == '<' && strings.HasPrefix(text[i:], thinkEnd) {
			best = object{} // the chat template opened the block, and all so far was a draft
		}
		if text[i] != '{' || !opensObject(text[i+1:]) {
			continue
		}
		found := scanObject(text[i:], keys)
		if found.text == "" {
			// Closing it would invent an ending. But it may be a sketch, with the answer still to come.
			next := strings.Index(text[i:], thinkEnd)
			if next < 0 {
				next = strings.Index(text[i:], "```json")
			}
			if restarts++; next < 0 || restarts > 4 {
				if best.answers && !last && len(best.text) > len(text)-i {
					break
				}
				return object{}, errors.New("the reply's JSON stops before its end")
			}
			best, i = object{}, i+next-1
			continue
		}
		if found.answers && (last || len(found.text) >= len(best.text)) {
			best = found
		}
		i += len(found.text) - 1
	}
	switch {
	case best.answers:
		return best, nil
	case len(keys) == 0:
		return best, errors.New("the reply has no JSON object with anything in it")
	}
	return best, fmt.Errorf(`the reply has no JSON object with "%s"`, strings.Join(keys, `" or "`))
}

// opensObject tells the text after an object's brace from that after a brace in prose.
func opensObject(rest string) bool {
	rest = skipSpace(rest)
	if rest != "" && (rest[0] == '"' || rest[0] == '\'' || rest[0] == '/') {
		return true
	}
	n := wordLength(rest)
	return n > 0 && strings.HasPrefix(skipSpace(rest[n:]), ":")
}

// object is a run of text between matching braces. It need not be valid JSON.
type object struct {
	text    string // empty if the braces never close
	answers bool   // it has a wanted key, and is not a JSON Schema
	elided  bool   // it has "..." for content, which a repair would turn into an empty answer
	depth   int
	snags   int // strings that no delimiter follows, and stray characters outside strings
}

func (o object) repairable() bool {
	return !o.elided && len(o.text) <= maxRepairSize && o.depth <= maxRepairDepth && o.snags <= maxRepairSnags
}

// scanObject reads the object at the start of text, in one pass.
func scanObject(text string, keys []string) object {
	var (
		found            object
		depth            int
		previous         byte // the last that was neither space nor comment
		typed, described bool
	)
	for i := 0; i < len(text); i++ {
		b, name := text[i], ""
		switch {
		case kinds[b] == space:
			continue
		case b == '/' && strings.HasPrefix(text[i:], "//") && previous != ':':
			line, _, _ := strings.Cut(text[i:], "\n")
			i += len(line)
			continue
		case b == '{' || b == '[':
			depth++
			found.depth = max(found.depth, depth)
		case b == '}' || b == ']':
			if depth--; depth == 0 {
				found.text = text[:i+1]
				found.answers = found.answers && (!typed || !described || slices.Contains(keys, "properties"))
				return found
			}
		case b == '"' || b == '\'' && strings.IndexByte("{[,:", previous) >= 0:
			start := i + 1
			if i = stringEnd(text, i); i >= len(text) {
				return object{}
			}
			name = text[start:i]
			if rest := skipSpace(text[i+1:]); rest != "" && strings.IndexByte(",:}]/", rest[0]) < 0 {
				found.snags++
			}
		case strings.HasPrefix(text[i:], "...") || strings.HasPrefix(text[i:], "…"):
			found.elided = true
		case wordLength(text[i:i+1]) > 0:
			name = text[i : i+wordLength(text[i:])]
			i += len(name) - 1
		case strings.IndexByte(",:.-", b) < 0:
			found.snags++
		}
		if depth == 1 && name != "" && strings.HasPrefix(skipSpace(text[i+1:]), ":") {
			typed, described = typed || name == "type", described || name == "properties"
			found.answers = found.answers || len(keys) == 0 ||
				slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, name) })
		}
		previous = b
	}
	return object{}
}

// stringEnd returns the index of the quote that closes the one at start, or one past the text.
func stringEnd(text string, start int) int {
	quote := text[start]
	for i := start + 1; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] != quote:
		case quote == '"' || wordLength(text[i+1:min(i+2, len(text))]) == 0: // else it is an apostrophe
			return i
		}
	}
	return len(text)
}

func skipSpace(text string) string { return strings.TrimLeft(text, " \t\r\n") }

func wordLength(text string) int {
	n := 0
	for n < len(text) && (kinds[text[n]] == letter || kinds[text[n]] == digit || text[n] == '_') {
		n++
	}
	return n
}
