package serve_test

import (
	"errors"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/serve"
)

func TestHostAndOriginAreChecked(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{options: serve.Options{Hosts: []string{"graph.test"}}})
	for _, c := range []struct {
		route   string
		headers []string
		want    int
	}{
		{"GET /api/v1/status", nil, 200},
		{"GET /api/v1/status", []string{"Host", "localhost:9000"}, 200},
		{"GET /api/v1/status", []string{"Host", "[::1]:9000"}, 200},
		{"GET /api/v1/status", []string{"Host", "Graph.Test"}, 200},
		{"GET /api/v1/status", []string{"Host", "other.test"}, 403},
		{"GET /api/v1/status", []string{"Host", "localhost.other.test"}, 403},
		{"GET /api/v1/status", []string{"Host", "192.0.2.1"}, 403},
		{"GET /", []string{"Host", "other.test"}, 403},
		{"GET /api/v1/status", []string{"Origin", s.url}, 200},
		{"GET /api/v1/status", []string{"Origin", "https://graph.test"}, 200},
		{"GET /api/v1/status", []string{"Origin", "https://other.test"}, 403},
		{"GET /api/v1/status", []string{"Origin", "http://127.0.0.1:1"}, 403},
		{"GET /api/v1/status", []string{"Host", "graph.test:1", "Origin", "http://graph.test:2"}, 403},
		{"POST /api/v1/jobs/refresh", []string{"Origin", "null"}, 403},
		{"GET /api/v1/status", []string{"Sec-Fetch-Site", "cross-site"}, 403},
		{"GET /", []string{"Sec-Fetch-Site", "cross-site"}, 200}, // a shared link
	} {
		if got, reply := s.send(c.route, nil, c.headers...); got != c.want {
			t.Errorf("%s with %q gave %d, not %d: %s", c.route, c.headers, got, c.want, reply)
		}
	}
}

type document struct {
	OpenAPI string
	Paths   map[string]map[string]struct{ OperationID, Summary string }
}

// routes lists the operations of the OpenAPI document, as "METHOD /path".
func routes(s *site) (all []string) {
	for path, methods := range fetch[document](s, "GET /openapi.json", nil).Paths {
		for method := range methods {
			all = append(all, strings.ToUpper(method)+" "+strings.ReplaceAll(path, "{id}", "1"))
		}
	}
	if len(all) < 20 {
		s.Fatalf("the document lists only %q", all)
	}
	return all
}

func TestEveryRouteButHealthNeedsTheToken(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{options: serve.Options{Token: "open-sesame"}})
	for _, route := range routes(s) {
		for _, header := range []string{"", "Bearer", "Bearer open", "Basic open-sesame"} {
			got, _ := s.send(route, nil, "Authorization", header)
			if (got != http.StatusUnauthorized) != strings.HasSuffix(route, "/health") {
				t.Errorf("%s with %q gave %d", route, header, got)
			}
		}
	}
	if got, _ := s.send(
		"GET /api/v1/status",
		nil,
		"Authorization",
		"Bearer open-sesame",
		"Host",
		"192.0.2.1:80",
	); got != 200 {
		t.Errorf("the right token gave %d", got)
	}
	if got, _ := s.send("GET /", nil); got != 200 {
		t.Errorf("the page, which asks for the token, gave %d", got)
	}
}

func TestOnlyLoopbackGoesWithoutAToken(t *testing.T) {
	t.Parallel()
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		if _, err := serve.Listen(address, ""); !errors.Is(err, serve.ErrExposed) {
			t.Errorf("%s gave %v", address, err)
		}
	}
	listener, err := serve.Listen("127.0.0.1:0", "")
	if err != nil || listener.Close() != nil {
		t.Fatal(err)
	}
}

func TestReadOnlyRefusesEveryChange(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{options: serve.Options{ReadOnly: true}, files: corpus})
	s.refused(
		"POST /decisions",
		relata.Correction{Action: graph.Rename, Subject: "Lyon", To: "Lugdunum"},
		403,
		"read-only",
	)
	s.refused("POST /decisions/1/undo", nil, 403, "read-only")
	s.refused("POST /programs", graph.Program{Name: "a", Text: "a"}, 403, "read-only")
	s.refused("POST /jobs/refresh", nil, 403, "read-only")
	s.refused("DELETE /documents?document=report.txt", nil, 403, "read-only")
	if got, _ := s.upload("", "a.txt", "Words."); got != 403 {
		t.Errorf("an upload gave %d", got)
	}
	fetch[graph.Answer](s, "POST /run", map[string]string{"program": `answer = entity(name="Lyon")`})
}

func TestBodiesAreLimited(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{options: serve.Options{MaxUpload: 4096}})
	s.refused("POST /run", map[string]string{"program": strings.Repeat("a", 1<<20)}, 413, "too large")
	if got, reply := s.upload(
		"",
		"a.txt",
		strings.Repeat("Words. ", 1000),
	); got != 413 ||
		!strings.Contains(reply, "--max-upload") {
		t.Errorf("a large upload gave %d %s", got, reply)
	}
}

func TestNoRequestNamesAPathOnTheServer(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{files: corpus})
	docs := filepath.Join(s.dir, "docs")
	for _, name := range []string{filepath.Join(docs, "report.txt"), docs, ".", filepath.Join(s.dir, "schema.yaml")} {
		s.refused("GET /excerpt?document="+url.QueryEscape(name), nil, 404, "not found")
		s.refused("DELETE /documents?document="+url.QueryEscape(name), nil, 404, "not found")
		s.refused(
			"POST /decisions",
			relata.Correction{Action: graph.Split, Subject: "Lyon", Document: name},
			404,
			"not found",
		)
	}
	s.refused("POST /jobs/ingest", map[string]string{"path": docs}, 415, "multipart")
	form := "--b\r\nContent-Disposition: form-data; name=\"url\"\r\n\r\n" + s.url + "\r\n--b--\r\n"
	got, reply := s.send(
		"POST /api/v1/jobs/ingest",
		strings.NewReader(form),
		"Content-Type",
		"multipart/form-data; boundary=b",
	)
	if got != 422 || !strings.Contains(reply, "never paths or URLs") {
		t.Errorf("an address gave %d %s", got, reply)
	}

	// A file's name is only a name, even if it is the path of another file.
	s.await(s.start("", filepath.Join(docs, "trade.txt"), "Only this.", `..\..\up.txt`, "And this."), nil)
	for id, want := range map[string]string{"stdin:trade.txt": "Only this.", "stdin:up.txt": "And this."} {
		if got := fetch[relata.Excerpt](s, "GET /excerpt?document="+id, nil).Text; got != want {
			t.Errorf("%s reads %q", id, got)
		}
	}
}
