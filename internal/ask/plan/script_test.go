package plan_test

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/plan"
	"github.com/relata/relata/internal/ask/program/programtest"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/store/storetest"
)

var must = storetest.Must

// copyExample as a reply repeats the prompt's suggestion or else its last example, as a small model does.
const copyExample = "copy"

// bench is a graph, and a model that gives scripted replies.
type bench struct {
	*testing.T
	ledger   *ledger.Ledger
	planner  plan.Planner
	setting  plan.Setting
	replies  []string
	requests []llm.Request
}

func newBench(t *testing.T) *bench {
	b := &bench{T: t, ledger: programtest.Ledger(t)}
	b.setting.Store, b.setting.Model = b.ledger.Graph(), b
	return b
}

func (b *bench) Complete(_ context.Context, request llm.Request) (llm.Reply, error) {
	b.Helper()
	if b.requests = append(b.requests, request); len(b.replies) == 0 || !json.Valid(request.Schema) {
		b.Fatalf("an unexpected request, or one with a broken schema: %q", request.Messages[1:])
	}
	reply := b.replies[0]
	if b.replies = b.replies[1:]; reply == copyExample {
		_, suggestion, _ := strings.Cut(request.Messages[len(request.Messages)-1].Content, "\nSuggested: ")
		reply = cmp.Or(suggestion, request.Messages[len(request.Messages)-2].Content)
	}
	return llm.Reply{Content: reply, Usage: graph.Usage{Calls: 1}}, nil
}

// script runs do, which must use up exactly the replies.
func (b *bench) script(replies []string, do func() error) {
	b.Helper()
	b.replies, b.requests = replies, nil
	if must(b, do()); len(b.replies) > 0 {
		b.Fatalf("%d replies were not asked for", len(b.replies))
	}
}

func (b *bench) vote(question string, votes int, replies ...string) (answer graph.Answer) {
	b.Helper()
	b.script(replies, func() (err error) {
		answer, err = b.planner.Ask(b.Context(), b.setting, question, votes)
		return err
	})
	if answer.Usage.Calls != len(replies) {
		b.Errorf("usage is %+v after %d calls", answer.Usage, len(replies))
	}
	return answer
}

func (b *bench) ask(question string, replies ...string) graph.Answer {
	b.Helper()
	return b.vote(question, 1, replies...)
}

// want checks an answer's outcome, and its value as texts joined by commas.
func (b *bench) want(answer graph.Answer, outcome graph.Outcome, value string) {
	b.Helper()
	if got := strings.Join(plan.Texts(answer), ", "); answer.Outcome != outcome || got != value {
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

func steps(each ...string) string { return `{"steps":[` + strings.Join(each, ",") + `]}` }

func follow(relation, direction string) string {
	return `{"do":"follow","relation":"` + relation + `","direction":"` + direction + `"}`
}
