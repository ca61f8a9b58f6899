package ask_test

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask"
	"github.com/relata/relata/internal/ask/grade"
	"github.com/relata/relata/internal/ask/plan"
	"github.com/relata/relata/internal/ask/program/programtest"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/store/storetest"
)

var must = storetest.Must

// bench is a graph, and a model that gives scripted replies.
type bench struct {
	*testing.T
	ledger   *ledger.Ledger
	oracle   ask.Oracle
	replies  []string
	requests []llm.Request
}

func newBench(t *testing.T) *bench {
	b := &bench{T: t, ledger: programtest.Ledger(t)}
	b.oracle.Env.Store, b.oracle.Model, b.oracle.Cache = b.ledger.Graph(), b, new(plan.Cache)
	b.oracle.Texts = b.ledger
	return b
}

// write adds a document of one chunk, from which no fact was read.
func (b *bench) write(id graph.DocumentID, text string) {
	b.Helper()
	chunk := graph.Chunk{Text: text}.ID()
	storetest.Commit(b.T, b.ledger, ledger.Batch{
		Readings: map[graph.ChunkID]graph.Reading{chunk: {Fingerprint: "no facts"}},
		Documents: []ledger.Document{{
			Document: graph.Document{ID: id, Text: text}, Source: string(id),
			Pieces: []ledger.Piece{{Span: graph.Span{End: len(text)}, Chunk: chunk}},
		}},
	})
}

// cited stands, in a scripted reply, for the number of the last source shown that has the words.
var cited = regexp.MustCompile(`<([^<>"]+)>`)

var sourceNumber = regexp.MustCompile(`(?m)^\[(\d+)\] `)

func (b *bench) Complete(_ context.Context, request llm.Request) (llm.Reply, error) {
	b.Helper()
	b.requests = append(b.requests, request)
	if len(b.replies) == 0 {
		b.Fatalf("an unexpected request: %q", request.Messages[1:])
	}
	if !json.Valid(request.Schema) || regexp.MustCompile(`anyOf|m..Items|\$ref`).Match(request.Schema) {
		b.Fatalf("the schema is broken, or not plain: %s", request.Schema)
	}
	prompt := b.prompt(len(b.requests) - 1)
	reply := cited.ReplaceAllStringFunc(b.replies[0], func(words string) string {
		starts := sourceNumber.FindAllStringSubmatchIndex(prompt, -1)
		for i, end := len(starts)-1, len(prompt); i >= 0; i, end = i-1, starts[i][0] {
			if text, _, _ := strings.Cut(prompt[starts[i][0]:end], "\n\n"); strings.Contains(text, strings.Trim(words, "<>")) {
				return prompt[starts[i][2]:starts[i][3]]
			}
		}
		b.Fatalf("no source has %s:\n%s", words, prompt)
		return ""
	})
	b.replies = b.replies[1:]
	for end := 1; request.OnText != nil && end <= len(reply); end++ {
		request.OnText(reply[:end])
	}
	return llm.Reply{Content: reply, Usage: graph.Usage{Calls: 1}}, nil
}

// prompt is all that a request says after the instructions, without the model's own replies.
func (b *bench) prompt(request int) (text string) {
	for _, m := range b.requests[request].Messages {
		if m.Role == llm.User {
			text += m.Content + "\n\n"
		}
	}
	return text
}

// script runs do, which must use up exactly the replies.
func (b *bench) script(replies []string, do func() error) {
	b.Helper()
	b.replies, b.requests = replies, nil
	if must(b, do()); len(b.replies) > 0 {
		b.Fatalf("%d replies were not asked for", len(b.replies))
	}
}

func (b *bench) put(question ask.Question, replies ...string) (answer graph.Answer) {
	b.Helper()
	b.script(replies, func() (err error) {
		answer, err = b.oracle.Ask(b.Context(), question)
		return err
	})
	if answer.Usage.Calls != len(replies) {
		b.Errorf("usage is %+v after %d calls", answer.Usage, len(replies))
	}
	for _, c := range answer.Evidence {
		document, err := b.ledger.Document(b.Context(), c.Document)
		if must(b, err); document.Text[c.Start:c.End] != c.Quote {
			b.Errorf("%+v is not in its document", c)
		}
	}
	return answer
}

func (b *bench) ask(question string, replies ...string) graph.Answer {
	b.Helper()
	return b.put(ask.Question{Text: question}, replies...)
}

// want checks an answer's outcome, and its value as texts joined by commas.
func (b *bench) want(answer graph.Answer, outcome graph.Outcome, value string) {
	b.Helper()
	if got := strings.Join(grade.Texts(answer), ", "); answer.Outcome != outcome || got != value {
		b.Errorf("got %s %q, want %s %q\n%s%q", answer.Outcome, got, outcome, value, answer.Program, answer.Notes)
	}
}

// told checks the last turn of a request.
func (b *bench) told(request int, words string) {
	b.Helper()
	messages := b.requests[request].Messages
	if got := messages[len(messages)-1].Content; !strings.Contains(got, words) {
		b.Errorf("request %d lacks %q:\n%s", request, words, got)
	}
}

const notStated = `{"action":"not_stated"}`

func answering(answer, sentence, sources string) string {
	return computing("", answer, sentence, sources)
}

func computing(program, answer, sentence, sources string) string {
	return fmt.Sprintf(`{"action":"answer","program":%q,"sentences":[{"text":%q,"sources":[%s]}],"answer":[%q]}`,
		program, sentence, sources, answer)
}

func doing(action, program string) string {
	return fmt.Sprintf(`{"action":%q,"program":%q}`, action, program)
}
