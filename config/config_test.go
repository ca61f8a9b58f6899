package config_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/relata/relata/config"
)

// isolate gives the test an empty folder and only the variables listed as NAME=value.
func isolate(t testing.TB, variables ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if strings.Contains(name, "OPENAI_") || strings.HasPrefix(name, "NEO4J_") || strings.HasPrefix(name, "RELATA_") {
			t.Setenv(name, "")
		}
	}
	for _, pair := range variables {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
}

func save(t testing.TB, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, path string, want config.Config) {
	t.Helper()
	got, err := config.Load(path)
	if err := errors.Join(err, got.Validate()); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

const full = `
workspace: ~/graphs
store: Neo4j
schema: ../schema.yaml
samples: none
corpus:
  include: "*.{md,txt}"
  text_fields: [title, 2024]
  chunk_size: 2_000
extract:
  skip_near_matches: yes
model:
  name: 1.10
  token_command: [./token, --fresh]
  timeout: 90 s
  extra: {seed: 7, top_p: 0.9, stop: [END, null], options: {think: false, since: 2024-01-01}}
  prices: {input: 0.15}
neo4j:
  known:
    - {label: Customer, name: name, key: id}
`

func TestAFileIsReadWithPathsFromItsFolder(t *testing.T) {
	isolate(t, "HOME=/home/ida", "USERPROFILE=/home/ida")
	token, err := filepath.Abs("project/token")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{full, "\ufeff" + strings.ReplaceAll(full, "\n", "\r\n")} {
		save(t, "project/settings.yaml", text)
		expect(t, "project/settings.yaml", config.Config{
			Workspace: filepath.FromSlash("/home/ida/graphs"), Store: config.Neo4j, Schema: "schema.yaml",
			Samples: config.None,
			Corpus:  config.Corpus{Include: []string{"*.{md,txt}"}, TextFields: []string{"title", "2024"}, ChunkSize: 2000},
			Extract: config.Extract{SkipNearMatches: true},
			Model: config.Model{
				Name: "1.10", TokenCommand: []string{token, "--fresh"}, Timeout: 90 * time.Second,
				Prices: config.Prices{Input: 0.15},
				Extra: map[string]any{"seed": 7, "top_p": 0.9, "stop": []any{"END", nil},
					"options": map[string]any{"think": false, "since": "2024-01-01"}},
			},
			Neo4j: config.Server{Known: []config.KnownNodes{{Label: "Customer", Name: "name", Key: "id"}}},
		})
	}
}

func TestValuesAreReadAsTheyWereMeant(t *testing.T) {
	isolate(t)
	save(t, "relata.yaml", `
corpus: {id_field: &id " id ", text_fields: *id, chunk_size: 0200}
extract: {concurrency: "8", profile_facts: "True", skip_near_matches: oN}
model: {name: 007, temperature: "0.5", api_version: 2024-10-21, extra: {logit_bias: {50256: -100}}}
neo4j: {known: {label: A, name: b, key: c}}`)
	expect(t, "", config.Config{
		Corpus:  config.Corpus{IDField: "id", TextFields: []string{"id"}, ChunkSize: 200},
		Extract: config.Extract{Concurrency: 8, ProfileFacts: true, SkipNearMatches: true},
		Model: config.Model{Name: "007", Temperature: 0.5, APIVersion: "2024-10-21",
			Extra: map[string]any{"logit_bias": map[string]any{"50256": -100}}},
		Neo4j: config.Server{Known: []config.KnownNodes{{Label: "A", Name: "b", Key: "c"}}},
	})
}

func TestOnlyTheDefaultFileMayBeAbsent(t *testing.T) {
	isolate(t)
	expect(t, "", config.Config{})
	if _, err := config.Load("relata.yaml"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a named file that is missing gave %v", err)
	}
	save(t, "relata.yml", "store: neo4j")
	if _, err := config.Load(""); err == nil || !strings.Contains(err.Error(), "rename") {
		t.Errorf("relata.yml gave %v", err)
	}
}

func TestTheEnvironmentOutranksTheFile(t *testing.T) {
	isolate(t, "RELATA_WORKSPACE=w", "RELATA_MODEL=big\r", "OPENAI_BASE_URL=https://b.example/v1", "OPENAI_API_KEY=k\n",
		"NEO4J_URI=bolt://b.example", "NEO4J_USERNAME=u", "NEO4J_PASSWORD= p \r")
	save(t, "relata.yaml", "workspace: a\nmodel: {name: small, base_url: 'https://a.example'}\nneo4j: {database: kept}")
	expect(t, "", config.Config{
		Workspace: "w", Model: config.Model{Name: "big", BaseURL: "https://b.example/v1", APIKey: "k"},
		Neo4j: config.Server{URI: "bolt://b.example", Username: "u", Password: " p ", Database: "kept"},
	})
}

func TestAzuresVariablesApplyOnlyToAzure(t *testing.T) {
	const endpoint = "https://team.openai.azure.com"
	isolate(t, "AZURE_OPENAI_ENDPOINT="+endpoint, "AZURE_OPENAI_API_KEY=azure", "OPENAI_API_VERSION=v")
	expect(t, "", config.Config{Model: config.Model{BaseURL: endpoint, Azure: true, APIKey: "azure", APIVersion: "v"}})
	save(t, "relata.yaml", "model:\n  base_url: https://other.example/v1")
	expect(t, "", config.Config{Model: config.Model{BaseURL: "https://other.example/v1"}})
}

var mistakes = [][2]string{
	{"model:\n  temprature: 1", `:2: unknown key "temprature"; did you mean "temperature"?`},
	{"model:\ntimeout: 5m", `:2: unknown key "timeout"; indent it under model:`},
	{"colour: red", "the keys here are workspace, store"},
	{"model:\n  api_key: s3cret", ":2: api_key is a secret; remove it from the file and set OPENAI_API_KEY"},
	{"neo4j: {password:s3cret}", "NEO4J_PASSWORD"},
	{"model:\n  extra:\n    sources: [{apiKey: s3cret}]", ":3: apiKey is a secret"},
	{"model:\n  api_key:s3cret", ":2: expected lines"},
	{"model:\n  timeout: 30", ":2: timeout must be a time with its unit"},
	{"model:\n  temperature: 0,5", ":2: temperature must be a plain number"},
	{"model:\n  name: “big”", ":2: name is in curly quotes"},
	{"model:\n  token_command: az login", ":2: token_command runs without a shell"},
	{"corpus:\n  chunk_size: 4,000", ":2: chunk_size must be a whole number"},
	{"corpus:\n  chunk_size: 400.5", ":2: chunk_size must be a whole number"},
	{"model:\n  temperature: .inf", ":2: temperature must be a plain number"},
	{"model:\n  name: [a]", ":2: name takes one value"},
	{"model:\n  name: 'a\n\nstore: neo4j", ":2: found unexpected end"},
	{"corpus:\n  include:\n  - a\n  -", ":4: include has an empty item"},
	{"neo4j:\n  known:\n    lable: A", `:3: unknown key "lable"; did you mean "label"?`},
	{"corpus:\n  include: *.md", "in quotes"},
	{"corpus:\n  exclude: a, b", ":2: exclude takes a list"},
	{`schema: "C:\data\s.yaml"`, "single quotes"},
	{"store: sqlite\nstore: neo4j", `:2: "store" is already given on line 1`},
	{"store: sqllite", `did you mean "sqlite"?`},
	{"corpus: {chunk_size: 5}", "corpus.chunk_size must be from 100"},
	{"corpus: {encoding: klingon}", "corpus.encoding"},
	{"corpus: {include: '[a'}", "corpus.include"},
	{"extract: {concurrency: -1}", "extract.concurrency"},
	{"model: {timeout: -1s}", "model.timeout"},
	{"model: {base_url: 'localhost:11434'}", "model.base_url (OPENAI_BASE_URL) must be an address"},
	{"neo4j: {uri: 'http://localhost:7474'}", "bolt://"},
	{"neo4j: {uri: 'bolt://neo4j:s3cret@localhost'}", "must not hold a user or password"},
	{"neo4j: {known: [{label: A}]}", "neo4j.known: item 1"},
}

func TestMistakesNameTheSettingAndNeverASecret(t *testing.T) {
	isolate(t)
	for _, m := range mistakes {
		save(t, "relata.yaml", m[0])
		c, err := config.Load("")
		err = errors.Join(err, c.Validate())
		if err == nil || !strings.Contains(err.Error(), m[1]) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%q: got %v, want %q", m[0], err, m[1])
		}
	}
}

func TestNumbersThatAreNotFiniteAreInvalid(t *testing.T) {
	for _, n := range []float64{math.NaN(), math.Inf(1)} {
		for _, m := range []config.Model{{Temperature: n}, {Prices: config.Prices{Output: n}}} {
			if (config.Config{Model: m}).Validate() == nil {
				t.Errorf("%+v passed", m)
			}
		}
	}
}

func TestDefaultsFillOnlyTheGaps(t *testing.T) {
	got := config.Config{Extract: config.Extract{Concurrency: 2}}.WithDefaults()
	want := config.Config{
		Workspace: ".relata", Corpus: config.Corpus{ChunkSize: 4000}, Extract: config.Extract{Concurrency: 2},
		Neo4j: config.Server{Username: "neo4j", Database: "neo4j"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(full)
	for _, m := range mistakes {
		f.Add(m[0])
	}
	path := filepath.Join(f.TempDir(), "relata.yaml")
	f.Fuzz(func(t *testing.T, text string) {
		save(t, path, text)
		c, err := config.Load(path)
		if err != nil && !strings.HasPrefix(err.Error(), path) {
			t.Fatalf("the error does not name the file: %v", err)
		}
		if _, err := json.Marshal(c); err != nil {
			t.Fatalf("the settings cannot be written as JSON: %v", err)
		}
	})
}
