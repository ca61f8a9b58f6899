package ask

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/program"
)

// The actions of a reply.
const (
	actSearch    = "search"
	actProgram   = "program"
	actThemes    = "themes"
	actAnswer    = "answer"
	actShow      = "show"
	actNotStated = "not_stated"
	actAsk       = "ask"
	actJudge     = "judge"
)

// reply is what a model says in one turn of an inquiry.
type reply struct {
	Action  string `json:"action"`
	Search  texts  `json:"search,omitempty"`
	Read    []int  `json:"read,omitempty"`
	Program string `json:"program,omitempty"`

	Sentences []program.Sentence `json:"sentences,omitempty"`
	Answer    texts              `json:"answer,omitempty"`
	Question  string             `json:"question,omitempty"`
	Choices   texts              `json:"choices,omitempty"`

	Parts []judgement `json:"parts,omitempty"`
}

// judgement is a model's verdict on one part of a statement.
type judgement struct {
	part
	Reason      string        `json:"reason"`
	Sources     []int         `json:"sources"`
	Comparisons []comparison  `json:"comparisons,omitempty"`
	Verdict     graph.Support `json:"verdict"`
}

// comparison says how a source's figure stands to a statement's.
type comparison struct {
	Source    string `json:"source"`
	Is        string `json:"is"`
	Statement string `json:"statement"`
}

var answerSchema = object(
	"action", enum([]string{actAnswer, actSearch, actProgram, actThemes, actShow, actNotStated, actAsk}),
	"search", list(anyText), "read", list(wholeNumber), "program", anyText,
	"sentences", list(object("text", anyText, "sources", list(wholeNumber))), "answer", list(anyText),
	"question", anyText, "choices", list(anyText),
)

var verdictSchema = object(
	"action", enum([]string{actJudge, actSearch, actProgram}),
	"search", list(anyText), "read", list(wholeNumber), "program", anyText,
	"parts", list(object(
		"subject", anyText, "predicate", anyText, "object", anyText, "when", anyText, "denied", truth,
		"reason", anyText, "sources", list(wholeNumber),
		"comparisons", list(object("source", anyText, "is", enum([]string{"<", "<=", ">", ">="}), "statement", anyText)),
		"verdict", enum([]string{string(graph.Supported), string(graph.Contradicted), string(graph.Unknown)}),
	)),
)

// Schemas returns the JSON Schemas of an answer and of a verdict.
func Schemas() []json.RawMessage {
	return []json.RawMessage{[]byte(answerSchema), []byte(verdictSchema)}
}

// texts is a list of texts. Where no schema is enforced, a model may give one alone, or a number.
type texts []string

func (t *texts) UnmarshalJSON(data []byte) error {
	items := []json.RawMessage{data}
	if bytes.HasPrefix(data, []byte("[")) {
		items = nil
		if err := json.Unmarshal(data, &items); err != nil {
			return err
		}
	}
	*t = nil
	for _, item := range items {
		var text string
		if item[0] == '[' || item[0] == '{' {
			return errors.New("expected a list of texts")
		} else if json.Unmarshal(item, &text) != nil {
			text = string(item)
		}
		if text = flat(text); text != "" {
			*t = append(*t, text)
		}
	}
	return nil
}

// wholeSentences returns the sentences that are complete in the start of a reply whose action is to answer.
func wholeSentences(start string) (sentences []program.Sentence) {
	decoder := json.NewDecoder(strings.NewReader(strings.TrimPrefix(strings.TrimSpace(start), "```json")))
	if token, err := decoder.Token(); err != nil || token != json.Delim('{') {
		return nil
	}
	for answering := false; ; {
		key, err := decoder.Token()
		if err != nil {
			return nil
		} else if key == "sentences" && answering {
			break
		}
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			return nil
		}
		answering = answering || key == "action" && string(value) == jsonText(actAnswer)
	}
	if token, err := decoder.Token(); err != nil || token != json.Delim('[') {
		return nil
	}
	for decoder.More() {
		var sentence program.Sentence
		if decoder.Decode(&sentence) != nil {
			break
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}
