package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/web"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestWebSearchReachesOnlyItsServer(t *testing.T) {
	other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("another server was reached") })
	searcher := web.SearXNG{URL: serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.FormValue("q") {
		case "!! away":
			http.Redirect(w, r, other, http.StatusFound)
		case "no json":
			w.WriteHeader(http.StatusForbidden)
		case "page":
			_, _ = fmt.Fprint(w, "<html>")
		default:
			_, _ = fmt.Fprintf(w, `{"results":[{"url":"javascript:x","title":"X"},
				{"url":%q,"title":"Fairs","content":"In Geneva."},{"url":"https://b.example","title":"B"}]}`, other)
		}
	})}
	pages, err := searcher.Search(t.Context(), other, 1)
	want := []graph.Passage{{Document: graph.DocumentID(other), Text: "Fairs\nIn Geneva.", End: 16}}
	if err != nil || !slices.Equal(pages, want) {
		t.Errorf("got %+v, %v", pages, err)
	}
	for query, want := range map[string]string{
		"!! away": "redirect", "no json": "search.formats", "page": "expected JSON",
	} {
		if _, err := searcher.Search(t.Context(), query, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", query, err, want)
		}
	}
}
