// Package web searches the web for programs.
package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/internal/service"
)

// SearXNG searches through a SearXNG server. It reads the titles and extracts in the reply, and fetches no page.
type SearXNG struct {
	URL    string
	Client *http.Client
}

// Search returns a passage for each page found; its Document is the page's address.
func (w SearXNG) Search(ctx context.Context, words string, limit int) ([]graph.Passage, error) {
	var reply struct {
		Results []struct{ URL, Title, Content string }
	}
	err := service.Search(ctx, w.Client, w.URL, url.Values{"q": {words}, "format": {"json"}}, &reply)
	if errors.Is(err, service.ErrForbidden) {
		return nil, fmt.Errorf("web search: %w; add json to search.formats in SearXNG's settings", err)
	} else if err != nil {
		return nil, fmt.Errorf("web search: %w", err)
	}
	var pages []graph.Passage
	for _, result := range reply.Results {
		text := strings.TrimSpace(result.Title + "\n" + result.Content)
		web := strings.HasPrefix(result.URL, "https://") || strings.HasPrefix(result.URL, "http://")
		if web && text != "" && len(pages) < limit {
			pages = append(pages, graph.Passage{Document: graph.DocumentID(result.URL), End: len(text), Text: text})
		}
	}
	return pages, nil
}
