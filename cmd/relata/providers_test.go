package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/dev/providers"
	"github.com/relata/relata/internal/dev/standin"
)

var millFacts = []graph.Triple{
	{Subject: "Ilse Roth", SubjectType: "Person", Predicate: "runs", Object: "Orlo Mills", ObjectType: "Company"},
	{Subject: "Jon Aker", SubjectType: "Person", Predicate: "runs", Object: "Tarn Paper", ObjectType: "Company"},
	{Subject: "Orlo Mills", SubjectType: "Company", Predicate: "supplies", Object: "Tarn Paper", ObjectType: "Company"},
}

// providerCommands are run in order. The fields are those of the JSON output that no provider may change.
var providerCommands = []struct{ args, fields []string }{
	{[]string{"doctor"}, []string{"ok"}},
	{[]string{"ingest", "docs"}, []string{"claims", "facts", "failures", "refusals"}},
	{[]string{"ask", "Which firm does the mill of Ilse Roth deliver to?"}, []string{"outcome", "answer"}},
	{[]string{"verify", "Ilse Roth runs Orlo Mills."}, []string{"support"}},
	{[]string{"init", "docs", "--out", "proposed"}, []string{"files", "passages"}},
}

// providerProject is a folder whose settings point at a mock.
type providerProject struct {
	*testing.T
	*providers.Mock
	dir, url string
}

func newProviderProject(t *testing.T, provider providers.Provider) providerProject {
	files := map[string]string{
		"relata.yaml": fmt.Sprintf("schema: schema.yaml\nmodel: {azure: %t}\n", provider.Azure),
		"schema.yaml": "relations:\n  runs: {subject: Person, object: Company}\n" +
			"  supplies: {subject: Company, object: Company}\n",
	}
	var gold []graph.Sample
	for i, fact := range millFacts {
		text := fact.Subject + " " + fact.Predicate + " " + fact.Object + "."
		gold = append(gold, graph.Sample{Text: text, Triples: []graph.Triple{fact}})
		files[fmt.Sprintf("docs/%d.txt", i)] = text
	}
	p := providerProject{T: t, Mock: &providers.Mock{Provider: provider, Content: standin.New(gold)}, dir: t.TempDir()}
	for name, text := range files {
		path := filepath.Join(p.dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o750) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write " + path)
		}
	}
	server := httptest.NewServer(p.Mock)
	t.Cleanup(server.Close)
	p.url = server.URL + provider.Base
	return p
}

func (p providerProject) run(args ...string) (status string, result map[string]json.RawMessage, log string) {
	command := exec.Command("relata", append(slices.Clone(args), "--json")...)
	command.Env = []string{"OPENAI_BASE_URL=" + p.url, "OPENAI_API_KEY=" + providers.Key,
		"RELATA_MODEL=" + providers.Model, "GORACE=atexit_sleep_ms=0"}
	var complaints bytes.Buffer
	command.Dir, command.Stderr = p.dir, &complaints
	out, err := command.Output()
	_ = json.Unmarshal(out, &result) // a command that fails may print nothing
	return exitStatus(err), result, complaints.String()
}

// runAll returns what each command came to, and the warnings of the ingest.
func (p providerProject) runAll() (outcomes []string, warnings string) {
	for _, c := range providerCommands {
		before := p.Answers()
		status, result, log := p.run(c.args...)
		if status != "0" || c.args[0] != "doctor" && p.Answers() == before {
			p.Fatalf("%s: exit status %s after %d answers: %s%s", c.args[0], status, p.Answers()-before, log, result["checks"])
		}
		outcome := c.args[0]
		for _, field := range c.fields {
			if result[field] == nil {
				p.Fatalf("%s printed no %s", c.args[0], field)
			}
			outcome += fmt.Sprintf(" %s=%s", field, result[field])
		}
		if outcomes = append(outcomes, outcome); c.args[0] == "ingest" {
			warnings = string(result["warnings"])
		}
	}
	return outcomes, warnings
}

func providerNamed(name string) providers.Provider {
	return providers.All[slices.IndexFunc(providers.All, func(p providers.Provider) bool { return p.Name == name })]
}

func TestEveryProviderGivesTheSameResults(t *testing.T) {
	manual, err := os.ReadFile("../../docs/models.md")
	if err != nil {
		t.Fatal(err)
	}
	if rows := strings.Count(string(manual), " | `http"); rows != len(providers.All) {
		t.Errorf("docs/models.md lists %d providers, and there are %d mocks", rows, len(providers.All))
	}
	// Ollama refuses nothing.
	want, _ := newProviderProject(t, providerNamed("Ollama")).runAll()
	if !strings.Contains(want[1], "facts=3") {
		t.Fatal(want[1])
	}
	// The others get their schemas as written, with the bounds that a tiny model needs.
	simplified := []string{"OpenAI", "Azure", "Azure, classic API", "Anthropic", "Gemini"}
	for _, provider := range providers.All {
		t.Run(provider.Name, func(t *testing.T) {
			t.Parallel()
			got, warnings := newProviderProject(t, provider).runAll()
			if !slices.Equal(got, want) {
				t.Errorf("got  %q\nwant %q", got, want)
			}
			if strings.Contains(warnings, "without bounds") != slices.Contains(simplified, provider.Name) ||
				strings.Contains(warnings, "more retries") || strings.Contains(warnings, "guide only") {
				t.Errorf("the summary warns: %s", warnings)
			}
		})
	}
}

func TestDoctorProbesWithTheRealSchemas(t *testing.T) {
	// Gemini takes a small schema as it is.
	status, result, log := newProviderProject(t, providerNamed("Gemini")).run("doctor")
	if status != "0" || !strings.Contains(string(result["checks"]), "without bounds") {
		t.Errorf("exit status %s: %s%s", status, result["checks"], log)
	}
}

func TestAModelThatNeverStopsReasoningIsAFailure(t *testing.T) {
	p := newProviderProject(t, providerNamed("Ollama"))
	if status, _, log := p.run("ingest", "docs"); status != "0" {
		t.Fatal(log)
	}
	endless := providerNamed("OpenAI")
	endless.Reasoning = 1 << 20
	p.url = newProviderProject(t, endless).url
	for _, c := range providerCommands[2:] {
		if status, _, log := p.run(c.args...); status == "0" || !strings.Contains(log, "max_reply_tokens") {
			t.Errorf("%s: exit status %s: %s", c.args[0], status, log)
		}
	}
}
