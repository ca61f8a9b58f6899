package serve_test

import (
	"bytes"
	"encoding/json"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/dev/standin"
	"github.com/relata/relata/internal/serve"
)

const schema = `
types: {Company: A firm., Person: A human., City: A town.}
relations:
  based in: {subject: Company, object: City, single: true}
  supplies: {subject: Company, object: Company}
  runs: {subject: Person, object: Company}
  founded on: {subject: Company, object: date}
`

// says is a sample: a text, and one triple that the stand-in reads in it.
func says(text, subject, predicate, object string) graph.Sample {
	types := map[string][2]string{
		"based in": {"Company", "City"}, "supplies": {"Company", "Company"}, "runs": {"Person", "Company"},
		"founded on": {"Company", "date"},
	}[predicate]
	return graph.Sample{Text: text, Triples: []graph.Triple{
		{Subject: subject, SubjectType: types[0], Predicate: predicate, Object: object, ObjectType: types[1]},
	}}
}

var gold = []graph.Sample{
	says("Orlo Mills is based in Lyon.", "Orlo Mills", "based in", "Lyon"),
	says("Orlo Mills is based in Turin.", "Orlo Mills", "based in", "Turin"),
	says("Zoë Roth runs Orlo Mills.", "Zoë Roth", "runs", "Orlo Mills"),
	says("Orlo Mills was founded on 12 March 1987.", "Orlo Mills", "founded on", "12 March 1987"),
	says("Velm Yarns supplies Orlo Mills.", "Velm Yarns", "supplies", "Orlo Mills"),
	says("Halden Knitwear supplies Orlo Mills.", "Halden Knitwear", "supplies", "Orlo Mills"),
	says("Orlo Mills supplies Halden Knitwear.", "Orlo Mills", "supplies", "Halden Knitwear"),
	says("Haldan Knitwear is based in Bergen.", "Haldan Knitwear", "based in", "Bergen"),
	says("Tarn Dyes is old. It is based in Porto.", "Tarn Dyes", "based in", "Porto"),
}

// corpus has text of several bytes a character before its facts, so that an offset in the wrong unit shows.
var corpus = map[string]string{
	"report.txt": "青岚茶厂 sent its greetings 🙂. Orlo Mills is based in Lyon. Zoë Roth runs Orlo Mills. " +
		"Velm Yarns supplies Orlo Mills. Orlo Mills was founded on 12 March 1987. That is all.",
	"trade.txt": "Orlo Mills is based in Turin. Halden Knitwear supplies Orlo Mills. " +
		"Orlo Mills supplies Halden Knitwear. Haldan Knitwear is based in Bergen.",
	"dyes.txt": "Tarn Dyes is old. It is based in Porto.",
}

// site is a server on a workspace of its own, with a stand-in model.
type site struct {
	testing.TB
	dir, url  string
	client    *http.Client
	workspace *relata.Workspace
	model     *standin.Server
	// gate holds back the model's replies while it is locked.
	gate sync.RWMutex
}

type setup struct {
	options serve.Options
	gold    []graph.Sample
	files   map[string]string
	change  func(*site, *config.Config)
}

func newSite(t testing.TB, c setup) *site {
	t.Helper()
	s := &site{TB: t, dir: t.TempDir(), model: standin.New(append(c.gold, gold...))}
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.gate.RLock()
		defer s.gate.RUnlock()
		s.model.ServeHTTP(w, r)
	}))
	t.Cleanup(model.Close)
	settings := config.Config{
		Workspace: filepath.Join(s.dir, "workspace"), Schema: s.file("schema.yaml", schema),
		Model: config.Model{BaseURL: model.URL, Name: "standin"}, Extract: config.Extract{Strategy: "direct"},
	}
	if c.change != nil {
		c.change(s, &settings)
	}
	var err error
	s.workspace, err = relata.Open(settings)
	s.ok(err)
	t.Cleanup(func() { s.ok(s.workspace.Close()) })
	for name, text := range c.files {
		s.file("docs/"+name, text)
	}
	if c.files != nil {
		_, err = s.workspace.Ingest(t.Context(), []string{filepath.Join(s.dir, "docs")}, relata.RunOptions{})
		s.ok(err)
	}
	c.options.Log = func(message string) { t.Errorf("the server failed: %s", message) }
	handler := serve.New(s.workspace, c.options)
	t.Cleanup(handler.Close)
	listening := httptest.NewServer(handler)
	t.Cleanup(listening.Close)
	s.url, s.client = listening.URL, listening.Client()
	return s
}

func (s *site) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) file(name, text string) string {
	path := filepath.Join(s.dir, name)
	s.ok(os.MkdirAll(filepath.Dir(path), 0o750))
	s.ok(os.WriteFile(path, []byte(text), 0o600))
	return path
}

// hold keeps the model from answering until release is called, or the test ends.
func (s *site) hold() (release func()) {
	s.gate.Lock()
	release = sync.OnceFunc(s.gate.Unlock)
	s.Cleanup(release)
	return release
}

// send makes a request, given as "METHOD /path", with headers as names and values in turn.
func (s *site) send(route string, body io.Reader, headers ...string) (status int, reply string) {
	s.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(s.Context(), method, s.url+path, body)
	s.ok(err)
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	response, err := s.client.Do(request)
	s.ok(err)
	data, err := io.ReadAll(response.Body)
	s.ok(err)
	s.ok(response.Body.Close())
	return response.StatusCode, string(data)
}

// call sends JSON to a route of the API.
func (s *site) call(route string, body any) (status int, reply string) {
	s.Helper()
	route = strings.Replace(route, " ", " /api/v1", 1)
	if body == nil {
		return s.send(route, nil)
	}
	data, err := json.Marshal(body)
	s.ok(err)
	return s.send(route, bytes.NewReader(data), "Content-Type", "application/json")
}

// fetch is a call that must succeed.
func fetch[T any](s *site, route string, body any) T {
	s.Helper()
	status, reply := s.call(route, body)
	return decode[T](s, status, reply)
}

func decode[T any](s *site, status int, reply string) (value T) {
	s.Helper()
	if status >= http.StatusMultipleChoices {
		s.Fatalf("status %d: %s", status, reply)
	}
	s.ok(json.Unmarshal([]byte(reply), &value))
	return value
}

// refused is a call that must fail with a status and some words.
func (s *site) refused(route string, body any, status int, words string) {
	s.Helper()
	if got, reply := s.call(route, body); got != status || !strings.Contains(reply, words) {
		s.Errorf("%s gave %d %s; want %d with %q", route, got, reply, status, words)
	}
}

// upload sends files, given as names and texts in turn.
func (s *site) upload(query string, files ...string) (status int, reply string) {
	s.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := 0; i < len(files); i += 2 {
		part, err := form.CreateFormFile("file", files[i])
		s.ok(err)
		_, err = io.WriteString(part, files[i+1])
		s.ok(err)
	}
	s.ok(form.Close())
	// The length is hidden, so that a limit has to hold while the body is read.
	return s.send("POST /api/v1/jobs/ingest"+query, io.MultiReader(&body), "Content-Type", form.FormDataContentType())
}

type job struct {
	ID                 int
	State, Step, Error string
	Progress           relata.Progress
	Report             relata.Report
}

func (s *site) start(query string, files ...string) job {
	s.Helper()
	status, reply := s.upload(query, files...)
	return decode[job](s, status, reply)
}

// await polls a job until it has ended, or until it is as wanted.
func (s *site) await(j job, wanted func(job) bool) job {
	s.Helper()
	for j.State == "running" && (wanted == nil || !wanted(j)) {
		time.Sleep(10 * time.Millisecond)
		j = fetch[job](s, "GET /jobs/"+strconv.Itoa(j.ID), nil)
	}
	return j
}

func (s *site) entity(name, query string) relata.Neighbourhood {
	s.Helper()
	found := fetch[relata.Hits](s, "GET /complete?q="+url.QueryEscape(name), nil).Entities
	if len(found) == 0 {
		s.Fatalf("there is no entity %q", name)
	}
	return fetch[relata.Neighbourhood](s, "GET /entities/"+string(found[0].ID)+query, nil)
}

func words(f graph.Fact) string { return f.Subject + " " + f.Predicate + " " + f.Object }

// has reports whether the graph holds a fact.
func (s *site) has(fact string) (found bool) {
	for f, err := range s.workspace.Facts(s.Context()) {
		s.ok(err)
		found = found || words(f) == fact
	}
	return found
}
