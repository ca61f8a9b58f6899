package ingest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/ledger"
)

// prune removes the documents that the run showed to be gone.
func (s *syncing) prune(ctx context.Context, locations []location) error {
	s.flush(ctx)
	vanished := func(source string) bool {
		if _, met := s.sources[digest.Of(source)]; met || !isFile(source) {
			return false
		}
		return s.covered(locations, source) && gone(s.root.path(source))
	}
	var missing []ledger.Entry
	inScope, lost := 0, 0
	visit := func(e ledger.Entry) {
		whole, met := s.sources[digest.Of(e.Source)]
		absent := whole && !s.met(e.ID) || vanished(e.Source)
		if met || absent {
			inScope++
		}
		if absent {
			missing = append(missing, e)
			// A renamed document is no loss.
			if _, renamed := s.versions[e.Version]; !renamed {
				lost++
			}
		}
	}
	for _, prefix := range s.prefixes(locations) {
		if err := s.Ledger.Entries(ctx, prefix, visit); err != nil {
			return err
		}
	}
	for source := range s.troubled {
		if source != nearMatches && vanished(source) {
			s.retry(source)
		}
	}

	var report Report
	s.change(func() { report = s.report })
	before := inScope
	if !s.options.DryRun {
		before -= report.Added
	}
	switch {
	case inScope+report.Added+report.Unchanged+report.Pending+len(report.Failures) == 0:
		s.warn("no documents were found in the given paths")
	case s.options.KeepMissing:
	case lost > 0 && 2*lost > before && !s.options.Yes:
		return fmt.Errorf("%w: %d of %d documents, such as %s. They were kept; pass --yes to remove them, or --keep-missing",
			ErrUnconfirmed, lost, before, missing[0].ID)
	default:
		s.remove(missing)
	}
	return nil
}

// owesDeletion reports whether the ledger holds rows that a source no longer has. Such a source is not stamped, or a
// run that ends before prune would leave them for ever.
func (s *syncing) owesDeletion(ctx context.Context, source string) (owes bool) {
	s.abort(ctx, s.Ledger.Entries(ctx, source, func(e ledger.Entry) { owes = owes || e.Source == source && !s.met(e.ID) }))
	return owes
}

// prefixes returns how the sources of this run start. None starts another.
func (s *syncing) prefixes(locations []location) []string {
	all := slices.Clone(s.streams)
	for _, l := range locations {
		if within(l.path, string(s.root)) {
			return []string{""}
		}
		all = append(all, s.root.name(l.path))
	}
	slices.Sort(all)
	var distinct []string
	for _, prefix := range all {
		if len(distinct) == 0 || !strings.HasPrefix(prefix, distinct[len(distinct)-1]) {
			distinct = append(distinct, prefix)
		}
	}
	return distinct
}

func (s *syncing) covered(locations []location, source string) bool {
	return slices.ContainsFunc(locations, func(l location) bool { return l.folder && within(l.path, s.root.path(source)) })
}

// removalWeight is a document's weight in a batch of removals, whose size is unknown.
const removalWeight = 30

func (j *run) remove(entries []ledger.Entry) {
	for _, e := range entries {
		if !j.going() {
			return
		}
		j.change(func() {
			j.batch.Removed = append(j.batch.Removed, e.ID)
			j.weight += removalWeight
			j.report.Removed++
		})
	}
}
