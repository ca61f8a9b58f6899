package ingest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/resolve"
)

// find returns the documents that a person means by a name: a document's id, or a file or folder, either from the
// corpus root or as it would be typed here.
func (r *Runner) find(ctx context.Context, name string) ([]ledger.Entry, error) {
	if e, err := r.Ledger.Entry(graph.DocumentID(name)); err != nil || e.Version != 0 && e.Source != name {
		return []ledger.Entry{e}, err
	}
	if isURL(name) {
		// An address that was read stands for itself, and not for the pages beneath it.
		var own []ledger.Entry
		err := r.Ledger.Entries(ctx, name, func(e ledger.Entry) {
			if e.Source == name {
				own = append(own, e)
			}
		})
		if err != nil || len(own) > 0 {
			return own, err
		}
	}
	corpus, err := r.knownRoot(ctx, canonical(name))
	if err != nil {
		return nil, err
	}
	triples, _, err := r.importOf(ctx, name)
	if err != nil {
		return nil, err
	}
	var found []ledger.Entry
	for _, source := range []string{strings.TrimSuffix(name, "/"), corpus.name(canonical(name)), triples} {
		if e, err := r.Ledger.Entry(graph.DocumentID(source)); err != nil || e.Version != 0 && e.Source != source {
			return []ledger.Entry{e}, err
		}
		prefix := source
		if source == "." {
			prefix = ""
		}
		err := r.Ledger.Entries(ctx, prefix, func(e ledger.Entry) {
			inRoot := source == "." && isFile(e.Source) && !strings.HasPrefix(e.Source, "../")
			if e.Source == source || source != "" && strings.HasPrefix(e.Source, source+"/") || inRoot {
				found = append(found, e)
			}
		})
		if err != nil || len(found) > 0 {
			return found, err
		}
	}
	return nil, hint.Add(fmt.Errorf("document %q: %w", name, graph.ErrNotFound), "`relata documents` lists them")
}

// Documents returns the ids of the documents that a name stands for: an id, a file or a folder.
func (r *Runner) Documents(ctx context.Context, name string) ([]graph.DocumentID, error) {
	entries, err := r.find(ctx, name)
	ids := make([]graph.DocumentID, len(entries))
	for i, e := range entries {
		ids[i] = e.ID
	}
	return ids, err
}

// Remove takes documents out of the graph. Their readings stay, so that bringing them back costs nothing.
func (r *Runner) Remove(ctx context.Context, names []string, diff *ledger.Diff) (Report, error) {
	var entries []ledger.Entry
	for _, name := range names {
		found, err := r.find(ctx, name)
		if err != nil {
			return Report{}, err
		}
		if id, ok := strings.CutPrefix(found[0].Source, resolve.DecisionPrefix); ok {
			return Report{}, fmt.Errorf("%s is a decision; take it back with `relata undo %s`", name, id)
		}
		entries = append(entries, found...)
	}
	slices.SortFunc(entries, func(a, b ledger.Entry) int { return strings.Compare(string(a.ID), string(b.ID)) })
	return r.do(ctx, Options{}, diff, func(j *run) error {
		return j.phase(ctx, "remove", func(f feed) error {
			f.remove(slices.Compact(entries))
			// An import that is taken out is no longer unfinished.
			for _, e := range entries {
				if f.going() && string(e.ID) == e.Source && strings.HasPrefix(e.Source, resolve.ImportPrefix) {
					f.retry(e.Source)
				}
			}
			return nil
		})
	})
}
