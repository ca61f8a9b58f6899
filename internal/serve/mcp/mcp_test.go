package mcp_test

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/serve/mcp"
	"github.com/relata/relata/internal/store/storetest"
)

var must = storetest.Must

const (
	markup    = "<img src=x onerror=alert(1)>"
	suppliers = "firm = entity(name=\"Orlo Mills\")\n" +
		"answer = follow(start=firm, relation=\"supplies\", direction=\"in\")"
)

// workspace holds a small graph, and any further documents.
func workspace(t *testing.T, more ...ledger.Batch) *relata.Workspace {
	t.Helper()
	dir := t.TempDir()
	l, err := ledger.Open(dir, ledger.Write)
	must(t, err)
	storetest.Commit(t, l, append(more,
		storetest.Says("a.txt", storetest.Claim("Ilse Roth", "runs", "Orlo Mills")),
		storetest.Says("b.txt", storetest.Claim("Tarn Yarns", "supplies", "Orlo Mills"),
			storetest.Claim(markup, "supplies", "Tarn Yarns")))...)
	must(t, l.Close())
	return open(t, dir)
}

func open(t *testing.T, dir string) *relata.Workspace {
	t.Helper()
	w, err := relata.Open(config.Config{Workspace: dir})
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	return w
}

// client talks to a server over pipes, as it would over standard input and output.
type client struct {
	*testing.T
	session *sdk.ClientSession
}

func connect(t *testing.T, w *relata.Workspace, options mcp.Options) client {
	t.Helper()
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	done := make(chan error, 1)
	go func() { done <- mcp.Serve(t.Context(), w, options, serverIn, serverOut) }()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).
		Connect(t.Context(), &sdk.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	must(t, err)
	t.Cleanup(func() {
		_ = session.Close() // the server may have gone first
		must(t, <-done)
	})
	return client{t, session}
}

type args = map[string]any

func (c client) try(tool string, arguments args) (text string, failed bool) {
	c.Helper()
	result, err := c.session.CallTool(c.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	must(c, err)
	return result.Content[0].(*sdk.TextContent).Text, result.IsError
}

func call[T any](c client, tool string, arguments args) (result T) {
	c.Helper()
	text, failed := c.try(tool, arguments)
	if failed || len(text) > 50<<10 {
		c.Fatalf("%s gave %d bytes: %.500s", tool, len(text), text)
	}
	must(c, json.Unmarshal([]byte(text), &result))
	return result
}

func (c client) refuses(tool string, arguments args, words string) {
	c.Helper()
	if text, failed := c.try(tool, arguments); !failed || !strings.Contains(text, words) {
		c.Errorf("%s %v: got %q, want an error with %q", tool, arguments, text, words)
	}
}

func TestEveryToolGivesEvidence(t *testing.T) {
	w := workspace(t)
	const question = "Who supplies Orlo Mills?"
	_, err := w.SaveProgram(t.Context(), graph.Program{Name: "suppliers", Question: question, Text: suppliers})
	must(t, err)
	c := connect(t, w, mcp.Options{})
	const quote = "Tarn Yarns supplies Orlo Mills."

	hits := call[relata.Hits](c, "search", args{"text": "ilse"})
	if hits.Entities[0].Facts[0].Evidence[0].Quote != "Ilse Roth runs Orlo Mills." ||
		hits.Passages[0].Document != "a.txt" {
		t.Errorf("search: %+v", hits)
	}
	e := call[relata.Hits](c, "entity", args{"name": markup}).Entities[0]
	evidence := e.Facts[0].Evidence[0]
	if e.Name != markup || evidence.Quote != markup+" supplies Tarn Yarns." {
		t.Errorf("entity: %+v", e)
	}
	read := call[relata.Excerpt](c, "read",
		args{"document": evidence.Document, "start": evidence.Start, "length": evidence.End - evidence.Start})
	if read.Text != evidence.Quote {
		t.Errorf("read: %+v", read)
	}
	path := call[relata.Paths](c, "path", args{"from": "ilse roth", "to": "Tarn Yarns"}).Paths[0]
	if len(path) != 2 || path[1].Evidence[0].Quote != quote {
		t.Errorf("path: %+v", path)
	}
	for tool, arguments := range map[string]args{"run": {"program": suppliers}, "ask": {"question": question}} {
		a := call[graph.Answer](c, tool, arguments)
		if !slices.Equal(a.Value.([]any), []any{"Tarn Yarns"}) || a.Evidence[0].Quote != quote || a.Program == "" {
			t.Errorf("%s: %+v", tool, a)
		}
	}
	type conversation struct{ History []graph.Exchange }
	history := call[conversation](c, "ask", args{"question": question}).History
	history = call[conversation](c, "ask", args{"question": question, "history": history}).History
	if len(history) != 2 || history[0].Answer != "Tarn Yarns." {
		t.Errorf("history: %+v", history)
	}
	scoped := call[relata.Hits](c, "search", args{"text": "ilse tarn", "in": []string{"a.txt"}})
	if len(scoped.Passages) != 1 {
		t.Errorf("search in one document: %+v", scoped)
	}
	a := call[graph.Answer](c, "run", args{"saved": "suppliers", "parameters": args{"firm": "Tarn Yarns"}})
	if !slices.Equal(a.Value.([]any), []any{markup}) {
		t.Errorf("a saved program: %+v", a)
	}
	a = call[graph.Answer](c, "run", args{"saved": "suppliers", "parameters": args{"firm": "Ilse Roth"}})
	if a.Value != nil || a.Outcome != graph.NotInGraph {
		t.Errorf("no answer: %+v", a)
	}
	v := call[graph.Verification](c, "verify", args{"statement": "Tarn Yarns | supplies | Orlo Mills"})
	if v.Support != graph.Supported || v.Findings[0].Evidence[0].Quote != quote {
		t.Errorf("verify: %+v", v)
	}
	d := call[struct {
		Relations []graph.Tally
		Programs  []graph.Program
		Functions []string
	}](c, "describe", nil)
	if d.Relations[0] != (graph.Tally{Name: "supplies", Count: 2}) || d.Programs[0].Name != "suppliers" ||
		!slices.Contains(d.Functions, "count(items): how many") {
		t.Errorf("describe: %+v", d)
	}
}

func TestNoToolWritesUnlessAllowed(t *testing.T) {
	c := connect(t, workspace(t), mcp.Options{})
	listed, err := c.session.ListTools(t.Context(), nil)
	must(t, err)
	var names []string
	for _, tool := range listed.Tools {
		if names = append(names, tool.Name); !tool.Annotations.ReadOnlyHint {
			t.Errorf("%s is not marked read-only", tool.Name)
		}
	}
	if got := strings.Join(names, " "); got != "ask describe entity path read run search themes verify" {
		t.Errorf("tools: %s", got)
	}
	add := args{"action": "add", "subject": "A", "predicate": "runs", "object": "B"}
	if _, err := c.session.CallTool(t.Context(), &sdk.CallToolParams{Name: "decide", Arguments: add}); err == nil {
		t.Error("decide was called")
	}
}

func TestADecisionCanBeMadeAndUndone(t *testing.T) {
	c := connect(t, workspace(t), mcp.Options{Decisions: true})
	made := call[relata.Outcome](c, "decide", args{
		"action": "reject", "subject": "Ilse Roth", "predicate": "runs", "object": "Orlo Mills", "document": "a.txt",
	})
	if len(made.Lost) != 1 {
		t.Fatalf("decide: %+v", made)
	}
	c.refuses("entity", args{"name": "Ilse Roth"}, "not found")
	c.refuses("undo", args{"id": 0}, "no decision 0")
	if undone := call[relata.Outcome](c, "undo", args{"id": made.Decision.ID}); undone.Gained[0].ID != made.Lost[0].ID {
		t.Errorf("undo: %+v", undone)
	}
}

func TestANamedFileIsNeverOpened(t *testing.T) {
	dir := t.TempDir()
	triples, program := filepath.Join(dir, "triples.csv"), filepath.Join(dir, "program.py")
	must(t, os.WriteFile(triples, []byte("Piet,runs,Velm Bank\n"), 0o666))
	must(t, os.WriteFile(program, []byte(suppliers), 0o666))
	w := workspace(t)
	_, err := w.Import(t.Context(), triples)
	must(t, err)
	if _, err := w.Document(t.Context(), triples); err != nil {
		t.Fatalf("the library should take a document's file: %v", err)
	}
	c := connect(t, w, mcp.Options{Decisions: true})
	c.refuses("read", args{"document": triples}, "not found")
	c.refuses("decide", args{"action": "retype", "subject": "Piet", "to": "Person", "document": triples}, "not found")
	c.refuses("run", args{"program": program}, "line 1")
	c.refuses("run", args{"saved": program}, "not found")
}

func TestMistakesAreExplainedToTheCaller(t *testing.T) {
	c := connect(t, workspace(t), mcp.Options{})
	c.refuses("entity", args{"name": "Orlo Milks"}, "Orlo Mills")
	c.refuses("entity", args{"name": "Orlo Mills", "limit": 1_000_000}, "maximum")
	c.refuses("path", args{"from": "Orlo Mills"}, "to")
	c.refuses("search", args{"text": " "}, "empty")
	c.refuses("run", nil, "either program")
	c.refuses("run", args{"program": strings.Replace(suppliers, "supplies", "suplies", 1)}, "line 2")
	c.refuses("ask", args{"question": "Who runs Orlo Mills?"}, "RELATA_MODEL")

	absent := connect(t, open(t, filepath.Join(t.TempDir(), "absent")), mcp.Options{})
	absent.refuses("search", args{"text": "orlo"}, "relata ingest")
}

func TestLargeResultsAreCutAndSaySo(t *testing.T) {
	var wordy []graph.Claim
	for _, letter := range "abcdefghijklmnopqrstuvwxyz" {
		wordy = append(wordy, storetest.Claim("Velm Bank", "owns", strings.Repeat(string(letter), 1500)))
	}
	w := workspace(t, storetest.Parts("parts.txt", 1000), storetest.Says("wordy.txt", wordy...))
	c := connect(t, w, mcp.Options{})

	found := call[struct {
		Entities []relata.Profile
		Omitted  []string
	}](c, "entity", args{"name": "Velm Bank", "limit": 100})
	if e := found.Entities[0]; e.TotalFacts != 26 || len(e.Facts) == 0 ||
		!strings.Contains(found.Omitted[0], "of 26") {
		t.Errorf("%d of %d facts, and %q", len(e.Facts), e.TotalFacts, found.Omitted)
	}
	call[relata.Hits](c, "search", args{"text": "Velm Bank owns part", "limit": 25})

	a := call[struct {
		graph.Answer
		Omitted []string
	}](c, "run", args{"program": strings.Replace(suppliers, "supplies", "made by", 1)})
	shown := len(a.Value.([]any))
	if shown >= 1000 || len(a.Entities) != shown || a.Steps[1].Size != 1000 ||
		!strings.Contains(a.Omitted[0], "of 1000") {
		t.Errorf("%d names, %d ids, steps %v and %q", shown, len(a.Entities), a.Steps, a.Omitted)
	}
}

func TestPipedRequestsAreAnsweredWithNothingButProtocol(t *testing.T) {
	const requests = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"search","arguments":{"text":"Ilse"}}}
`
	var out strings.Builder
	must(t, mcp.Serve(t.Context(), workspace(t), mcp.Options{}, io.NopCloser(strings.NewReader(requests)), &out))
	lines := slices.Collect(strings.Lines(out.String()))
	if len(lines) != 2 || !json.Valid([]byte(lines[0])) || !json.Valid([]byte(lines[1])) ||
		!strings.Contains(lines[1], "Ilse Roth runs Orlo Mills.") {
		t.Errorf("replies: %q", lines)
	}
}
