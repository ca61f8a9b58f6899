package ask

import (
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
)

const (
	// maxHistory is the most exchanges that are kept, and exchangeBytes the most that a model sees of each text.
	maxHistory    = 6
	exchangeBytes = 600
)

// Chooses reports whether a text is one of the choices that the conversation's last answer offered.
func Chooses(text string, history []graph.Exchange) bool {
	return len(history) > 0 && slices.ContainsFunc(history[len(history)-1].Choices, func(choice string) bool {
		return names.Fold(choice) == names.Fold(text)
	})
}

// resume turns a choice back into the question that it was offered for.
func resume(text string, history []graph.Exchange) (string, []graph.Exchange) {
	if !Chooses(text, history) {
		return text, history
	}
	last := len(history) - 1
	return fmt.Sprintf("%s (%s)", clip(flat(history[last].Question), 4*exchangeBytes), flat(text)), history[:last]
}

// Continue returns a conversation with one more exchange.
func Continue(history []graph.Exchange, question string, in []string, answer graph.Answer) []graph.Exchange {
	question, history = resume(strings.TrimSpace(question), history)
	next := graph.Exchange{Question: question, In: in, Answer: "No answer."}
	if c := answer.Clarification; c != nil {
		next.Answer, next.Choices = c.Question, c.Choices
	} else if answer.Value != nil {
		next.Answer = clip(describeValue(answer.Value), exchangeBytes/2) + "."
	}
	next.Answer = clip(flat(next.Answer+" "+ownMarks.ReplaceAllString(answer.Explanation, "")), exchangeBytes)
	return append(slices.Clone(history[max(0, len(history)+1-maxHistory):]), next)
}

// visible returns the latest exchanges, without the answers that may have come from outside the chosen documents.
func visible(history []graph.Exchange, in []string) []graph.Exchange {
	history = slices.Clone(history[max(0, len(history)-maxHistory):])
	for i, e := range history {
		wider := len(e.In) == 0 ||
			slices.ContainsFunc(e.In, func(pattern string) bool { return !slices.Contains(in, pattern) })
		if len(in) > 0 && wider {
			e.Answer = ""
		}
		history[i] = graph.Exchange{
			Question: clip(flat(e.Question), exchangeBytes), Answer: clip(flat(e.Answer), exchangeBytes),
		}
	}
	return history
}

func describeHistory(history []graph.Exchange) string {
	if len(history) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("The conversation so far, which is no source:\n")
	for _, e := range history {
		if fmt.Fprintf(&b, "Q: %s\n", e.Question); e.Answer != "" {
			fmt.Fprintf(&b, "A: %s\n", e.Answer)
		}
	}
	return b.String() + "\n"
}

// queriesFor searches for a follow-up with the words before it, which say who "she" is, and also alone, in case the
// subject has changed.
func queriesFor(q Question) []string {
	const recent = 2
	if len(q.History) == 0 {
		return []string{q.Text}
	}
	context := q.Text
	for _, e := range q.History[max(0, len(q.History)-recent):] {
		context += " " + e.Question + " " + clip(e.Answer, exchangeBytes/4)
	}
	return []string{context, q.Text}
}

func askedSoFar(q Question) string {
	text := q.Text
	for _, e := range q.History {
		text += "\n" + e.Question
	}
	return text
}
