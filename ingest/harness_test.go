package ingest_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store/storetest"
)

// project is a runner on a real ledger, whose extractor reads each line "A supplies B." as one claim.
type project struct {
	*testing.T
	ingest.Runner
	dir   string
	calls atomic.Int64
	// before, if set, is called for each chunk, and may fail it.
	before func(graph.Chunk) error
}

func newProject(t *testing.T, concurrency int) *project {
	p := &project{T: t, dir: t.TempDir()}
	p.Config = config.Config{Workspace: p.path(".relata")}.WithDefaults()
	p.Config.Extract.Concurrency = concurrency
	l, err := ledger.Open(p.Config.Workspace, ledger.Write)
	p.must(err)
	t.Cleanup(func() { p.must(l.Close()) })
	p.Ledger, p.Extractor = l, p
	return p
}

func (p *project) Extract(_ context.Context, chunk graph.Chunk) (graph.Reading, error) {
	if p.calls.Add(1); p.before != nil {
		if err := p.before(chunk); err != nil {
			return graph.Reading{}, err
		}
	}
	reading, start := graph.Reading{Usage: graph.Usage{Calls: 1}}, 0
	for line := range strings.Lines(chunk.Text) {
		if subject, object, ok := strings.Cut(strings.Trim(line, ".\n"), " supplies "); ok {
			reading.Claims = append(reading.Claims, graph.Claim{
				Subject: subject, Predicate: "supplies", Object: object,
				Spans: []graph.Span{{Start: start, End: start + len(line)}},
			})
		}
		start += len(line)
	}
	return reading, nil
}

func (p *project) Estimate(context.Context, graph.Chunk) (graph.Usage, error) {
	return graph.Usage{Calls: 1, InputTokens: 1}, nil
}

func (p *project) must(err error) { p.Helper(); storetest.Must(p.T, err) }

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) write(name, text string) {
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o750))
	p.must(os.WriteFile(p.path(name), []byte(text), 0o600))
}

// files writes n files with a fact each into docs.
func (p *project) files(n int) {
	for i := range n {
		p.write(fmt.Sprintf("docs/%04d.txt", i), fmt.Sprintf("Firm%d supplies Hub%d.", i, i%7))
	}
}

func (p *project) try(options ingest.Options) (ingest.Report, error) {
	return p.Sync(p.Context(), []string{p.path("docs")}, options)
}

func (p *project) sync() ingest.Report {
	p.Helper()
	report, err := p.try(ingest.Options{})
	p.must(err)
	return report
}

func (p *project) facts() int {
	_, facts, err := p.Ledger.Size(p.Context())
	if err != nil {
		p.Error(err)
	}
	return facts
}
