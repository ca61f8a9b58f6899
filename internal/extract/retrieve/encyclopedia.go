package retrieve

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/relata/relata/internal/text/sentence"
)

const (
	encyclopediaTimeout = 10 * time.Second
	maxPageBytes        = 1 << 20
	maxExtract          = 600
	// Wikimedia refuses clients that do not say who they are.
	userAgent = "Relata (https://github.com/relata/relata)"
)

// Encyclopedia searches a MediaWiki site that has the TextExtracts extension, as Wikipedia does.
type Encyclopedia struct {
	// URL is that of api.php.
	URL string
}

type page struct {
	Index          int
	Title, Extract string
}

// Search returns the opening words of the two best pages. It follows no redirect to another address.
func (e *Encyclopedia) Search(ctx context.Context, words string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, encyclopediaTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, e.URL, nil)
	if err != nil {
		return nil, err
	}
	request.URL.RawQuery = url.Values{
		"action": {"query"}, "format": {"json"}, "formatversion": {"2"},
		"generator": {"search"}, "gsrsearch": {words[:sentence.Cut(words, 300)]}, "gsrlimit": {"2"},
		"prop": {"extracts"}, "exintro": {"1"}, "explaintext": {"1"}, "exsentences": {"3"},
	}.Encode()
	request.Header.Set("User-Agent", userAgent)
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the encyclopedia answered %s", response.Status)
	}
	var reply struct {
		Query struct{ Pages []page }
		Error struct{ Info string }
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxPageBytes)).Decode(&reply); err != nil {
		return nil, fmt.Errorf("the encyclopedia's reply: %w", err)
	}
	if reply.Error.Info != "" {
		return nil, fmt.Errorf("the encyclopedia says: %s", reply.Error.Info)
	}
	pages := reply.Query.Pages
	slices.SortFunc(pages, func(a, b page) int { return cmp.Compare(a.Index, b.Index) })
	var found []string
	for _, p := range pages[:min(len(pages), 2)] {
		line := p.Title + ": " + p.Extract
		found = append(found, line[:sentence.Cut(line, maxExtract)])
	}
	return found, nil
}
