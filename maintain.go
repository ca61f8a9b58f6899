package relata

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/journal"
	"github.com/relata/relata/internal/export"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/store/mirror"
)

// Status is the state of a workspace. Its counts are the ledger's, so it needs no server.
type Status struct {
	Workspace string `json:"workspace"`
	Store     string `json:"store"`
	Model     string `json:"model,omitempty"`
	// MinConfidence is the threshold that the graph was derived with.
	MinConfidence float64 `json:"min_confidence,omitempty"`

	Documents int `json:"documents"`
	Chunks    int `json:"chunks"`
	Entities  int `json:"entities"`
	Facts     int `json:"facts"`
	// Stale counts the chunks that were read under another model, schema or guideline.
	Stale int `json:"stale"`
	// StaleVerdicts counts the pairs of names or predicates that another model judged, or that were set aside unjudged.
	StaleVerdicts int `json:"stale_verdicts"`
	// Unread counts the chunks that are indexed for search, and not yet read for facts.
	Unread int `json:"unread"`
	// Conflicts counts the facts that have a rival, and Decisions those in force.
	Conflicts int `json:"conflicts"`
	Decisions int `json:"decisions"`
	// Behind is set when the ledger has changes that were not yet copied to Neo4j.
	Behind bool `json:"behind"`

	// Usage is the total of all runs and questions.
	Usage graph.Usage `json:"usage"`
	// Failures are tried again by the next Ingest. Refusals are the provider's, for good.
	Failures []graph.Failure `json:"failures"`
	Refusals []graph.Failure `json:"refusals"`
}

// Status sums up the workspace.
func (w *Workspace) Status(ctx context.Context) (_ Status, err error) {
	l, last, err := w.recallExisting(ctx)
	if err != nil {
		return Status{}, err
	}
	in, err := w.loadInputs(ctx, l, last, false)
	if err != nil {
		return Status{}, err
	}
	extractor, err := newExtractor(w.extracting(in, nil))
	if err != nil {
		return Status{}, err
	}
	stale, staleErr := staleChunks(ctx, l, extractor, in, last)
	verdicts, verdictErr := l.StaleVerdicts(ctx, in.model)
	entities, facts, sizeErr := l.Size(ctx)
	state, stateErr := l.Status(ctx)
	oldest, head, logErr := l.Log(ctx)
	asked, askedErr := w.journal().Usage()
	state.Usage.Add(asked)
	return Status{
		Workspace: w.config.Workspace, Store: w.storeName(last), Model: in.model, MinConfidence: last.MinConfidence,
		Documents: state.Documents, Chunks: state.Chunks, Unread: state.Unread, Entities: entities, Facts: facts,
		Stale: len(stale), StaleVerdicts: verdicts,
		Conflicts: state.Conflicts, Decisions: state.Decisions, Behind: oldest < head,
		Usage: state.Usage, Failures: orEmpty(state.Failures), Refusals: orEmpty(state.Refusals),
	}, errors.Join(staleErr, verdictErr, sizeErr, stateErr, logErr, askedErr, extractor.Close())
}

// Changes returns what the latest runs and decisions gained, lost or ended, newest first.
func (w *Workspace) Changes(ctx context.Context, limit int) ([]graph.Changes, error) {
	if limit < 1 {
		return nil, usagef("the limit must be at least 1")
	}
	l, err := w.openLedger()
	if err != nil {
		return nil, err
	}
	all, err := l.History(ctx, limit)
	for i, c := range all {
		all[i].Gained, all[i].Lost, all[i].Ended = orEmpty(c.Gained), orEmpty(c.Lost), orEmpty(c.Ended)
	}
	return orEmpty(all), err
}

// RebuildOptions are the choices of a Rebuild.
type RebuildOptions struct {
	// TakeOver replaces a graph in Neo4j that another workspace wrote.
	TakeOver bool
}

// Rebuild derives the whole graph again from the ledger, with no model call, into the configured store. With another
// store configured than the last, it moves the graph there.
func (w *Workspace) Rebuild(ctx context.Context, options RebuildOptions) (Status, error) {
	if _, err := w.openLedger(); err != nil {
		return Status{}, err
	}
	err := w.locked(ctx, ledger.Write, func(s *writer) error {
		if err := s.connect(ctx); err != nil {
			return err
		}
		if err := s.prepare(ctx, nil, nil); err != nil {
			return err
		}
		if err := s.save(ctx, options.TakeOver); err != nil {
			return err
		}
		if err := s.ledger.Rebuild(ctx); err != nil {
			return err
		}
		return s.catchUp(ctx)
	})
	if err != nil {
		return Status{}, err
	}
	return w.Status(ctx)
}

// Backup copies the workspace, even during a write, to a folder that holds none. The copy is itself a workspace.
func (w *Workspace) Backup(ctx context.Context, dir string) error {
	l, err := w.openLedger()
	if err != nil {
		return err
	}
	asked, err := w.journal().Usage()
	if err == nil {
		err = l.Backup(ctx, dir)
	}
	if err != nil {
		return err
	}
	return journal.Journal(dir).Spend(asked)
}

// Check returns, in words, up to 50 ways in which the workspace is not sound; none means that it is. It holds every
// quote against its text, the graph against a rebuilt one, and Neo4j against the ledger, and names imports that did not
// finish and files that changed while they were read. A write that runs meanwhile shows as differences.
func (w *Workspace) Check(ctx context.Context) ([]string, error) {
	const limit = 50
	l, last, err := w.recallExisting(ctx)
	if err != nil {
		return nil, err
	}
	problems, err := l.Unsettled(ctx)
	if err != nil {
		return nil, err
	}
	damage, err := l.Check(ctx, limit)
	problems = append(damage, problems...)
	problems = problems[:min(len(problems), limit)]
	if err != nil || len(problems) > 0 || w.storeName(last) != config.Neo4j {
		return orEmpty(problems), err
	}
	server, err := w.openNeo4j(ctx, last)
	if err != nil {
		return nil, err
	}
	if _, err := mirror.New(l, server).Behind(ctx); err != nil {
		return nil, err
	}
	problems, err = store.Compare(ctx, l.Graph(), server, limit)
	for i, problem := range problems {
		problems[i] = "in Neo4j, " + problem
	}
	return orEmpty(problems), err
}

// Export streams the graph, with its evidence, as "jsonl", "csv", "graphml", "turtle" or "cypher". Equal graphs give
// equal bytes. JSONL has one graph.Fact a line, in the order of Facts; docs/connect.md describes the others.
func (w *Workspace) Export(ctx context.Context, out io.Writer, format string) error {
	return w.ExportStatements(ctx, out, format, graph.Asserted)
}

// ExportStatements is Export for the statements that have one of the stances. Each that is not asserted says so.
func (w *Workspace) ExportStatements(ctx context.Context, out io.Writer, format string, stances ...graph.Stance) error {
	if err := checkStances(stances); err != nil {
		return err
	}
	var choices []string
	for _, f := range export.Formats {
		if choices = append(choices, f.Name); strings.EqualFold(f.Name, format) {
			r, err := w.readerUnless(ctx, (*mirror.Mirror).Differs)
			if err != nil {
				return err
			}
			return f.Write(ctx, out, w.confident(r), stances...)
		}
	}
	return usagef("unknown format %q; choose one of %s", format, strings.Join(choices, ", "))
}
