package relata_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/dev/standin"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
	"github.com/relata/relata/internal/store/storetest"
)

// topicModel embeds a text by whether it is about a place, in vectors of a size that can change.
type topicModel struct{ size, texts atomic.Int32 }

func (m *topicModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct{ Input []string }
	if json.NewDecoder(r.Body).Decode(&request) != nil || !strings.HasSuffix(r.URL.Path, "/embeddings") {
		http.Error(w, "only embeddings are served", http.StatusUnauthorized)
		return
	}
	var data []map[string]any
	for i, text := range request.Input {
		vector := make([]float32, m.size.Load())
		if vector[0] = 1; strings.Contains(text, "based") || strings.Contains(text, "headquarters") {
			vector[1] = 5
		}
		data = append(data, map[string]any{"index": i, "embedding": vector})
	}
	m.texts.Add(int32(len(data)))
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
}

func TestPassagesAreFoundByMeaningAndEmbeddedAgainWhenTheModelChanges(t *testing.T) {
	for _, name := range []string{config.SQLite, config.Neo4j} {
		t.Run(name, func(t *testing.T) {
			ctx, model := t.Context(), new(topicModel)
			settings, docs, cleanUp := exampleProject()
			defer cleanUp()
			if settings.Store = name; name == config.Neo4j {
				settings.Neo4j = neo4jtest.Settings(t)
			}
			var notices string
			open := func() *relata.Workspace {
				w, err := relata.Open(settings)
				storetest.Must(t, err)
				t.Cleanup(func() { storetest.Must(t, w.Close()) })
				w.Notice = func(message string) { notices += message }
				return w
			}
			ingester := open()
			_, err := ingester.Ingest(ctx, []string{docs}, relata.RunOptions{})
			storetest.Must(t, err)

			server := httptest.NewServer(model)
			defer server.Close()
			settings.Model.BaseURL, settings.Model.Embedding = server.URL, "topics"
			w := open()
			search := func(want any, notice string) {
				t.Helper()
				notices = ""
				answer, err := w.Run(ctx, `search("headquarters", limit=1)`, nil)
				storetest.Must(t, err)
				if storetest.Equal(t, "found", answer.Value, want); !strings.Contains(notices, notice) {
					t.Errorf("the notices are %q", notices)
				}
			}
			embed := func(size int32, chunks int) {
				t.Helper()
				model.size.Store(size)
				model.texts.Store(0)
				done, err := w.Embed(ctx)
				if storetest.Must(t, err); done.Chunks != chunks || int(model.texts.Load()) != chunks+1 {
					t.Errorf("embedded %d chunks in %d texts, want %d", done.Chunks, model.texts.Load(), chunks)
				}
			}
			place := []string{"Orlo Mills is based in Velm."}
			search(nil, "no vectors yet")
			embed(4, 2)
			search(place, "")
			embed(4, 0)

			model.size.Store(8)
			search(nil, "(size 4)")
			embed(8, 2)
			search(place, "")

			// A refilled store gets its vectors from the ledger.
			_, err = ingester.Rebuild(ctx, relata.RebuildOptions{})
			storetest.Must(t, err)
			search(place, "")

			storetest.Must(t, os.Remove(filepath.Join(docs, "places.txt")))
			_, err = ingester.Ingest(ctx, []string{docs}, relata.RunOptions{Yes: true})
			storetest.Must(t, err)
			search([]string{"Ilse Roth runs Orlo Mills."}, "")
		})
	}
}

func TestAnIngestEmbedsItsNewChunksOnceAndSearchUsesThem(t *testing.T) {
	ctx, topics := t.Context(), new(topicModel)
	topics.size.Store(4)
	settings, docs, cleanUp := exampleProject()
	defer cleanUp()
	routes := http.NewServeMux()
	routes.Handle("/embeddings", topics)
	routes.Handle("/", standin.New(nil))
	server := httptest.NewServer(routes)
	defer server.Close()
	settings.Model.BaseURL, settings.Model.Embedding = server.URL, "topics"
	w, err := relata.Open(settings)
	storetest.Must(t, err)
	defer func() { storetest.Must(t, w.Close()) }()

	// Two chunks, the probe of the vectors' size, and the batch of both; then nothing.
	for _, calls := range []int{4, 0} {
		report, err := w.Ingest(ctx, []string{docs}, relata.RunOptions{})
		storetest.Must(t, err)
		storetest.Equal(t, "calls", report.Calls, calls)
	}
	hits, err := w.Search(ctx, "headquarters", relata.QueryOptions{Limit: 1})
	storetest.Must(t, err)
	storetest.Equal(t, "the passage", hits.Passages[0].Text, "Orlo Mills is based in Velm.")
}
