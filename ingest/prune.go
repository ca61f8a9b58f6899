package ingest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/ledger"
)

// prune removes the documents that the run showed to be gone. Found counts what the run met.
func (c *corpus) prune(ctx context.Context, found int) error {
	var missing []ledger.Entry
	inScope, before, lost := 0, 0, 0
	err := c.entries(ctx, func(e ledger.Entry, absent bool) {
		if inScope++; !c.documents[digest.Document(e.ID)] {
			before++
		}
		if absent {
			missing = append(missing, e)
			// A renamed document is no loss.
			if _, renamed := c.versions[e.Version]; !renamed {
				lost++
			}
		}
	})
	if err != nil {
		return err
	}
	for source := range c.failed {
		if source != nearMatches && c.vanished(source) {
			c.retry(source)
		}
	}
	switch {
	case inScope+found == 0:
		c.warn("no documents were found in the given paths")
	case c.options.KeepMissing:
	case lost > 0 && 2*lost > before && !c.options.Yes:
		return fmt.Errorf("%w: %d of %d documents, such as %s. They were kept; pass --yes to remove them, or --keep-missing",
			ErrUnconfirmed, lost, before, missing[0].ID)
	default:
		c.remove(missing)
	}
	return nil
}

// entries visits the ledger's documents whose source the run met, or showed to be gone.
func (c *corpus) entries(ctx context.Context, visit func(e ledger.Entry, absent bool)) error {
	for _, prefix := range c.prefixes() {
		err := c.Ledger.Entries(ctx, prefix, func(e ledger.Entry) {
			whole, met := c.sources[digest.Of(e.Source)]
			if absent := whole && !c.met(e.ID) || c.vanished(e.Source); met || absent {
				visit(e, absent)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *corpus) vanished(source string) bool { return c.unmet(source) && gone(c.root.path(source)) }

// unmet reports whether a source lies in a folder that was walked, and was not met there.
func (c *corpus) unmet(source string) bool {
	if _, met := c.sources[digest.Of(source)]; met || !isFile(source) {
		return false
	}
	return slices.ContainsFunc(c.locations, func(l location) bool { return l.folder && within(l.path, c.root.path(source)) })
}

// owesDeletion reports whether the ledger holds rows that a source no longer has. Such a source is not stamped, or a
// run that ends before prune would leave them for ever.
func (c *corpus) owesDeletion(ctx context.Context, source string) (owes bool, err error) {
	err = c.Ledger.Entries(ctx, source, func(e ledger.Entry) { owes = owes || e.Source == source && !c.met(e.ID) })
	return owes, err
}

// prefixes returns how the sources of this run start. None starts another.
func (c *corpus) prefixes() []string {
	all := slices.Clone(c.streams)
	for _, l := range c.locations {
		if within(l.path, string(c.root)) {
			return []string{""}
		}
		all = append(all, c.root.name(l.path))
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
