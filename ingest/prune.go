package ingest

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/ledger"
)

// prune removes the documents that the run showed to be gone. Found counts what the run met.
func (c *corpus) prune(ctx context.Context, found int) error {
	var missing []ledger.Entry
	err := c.entries(ctx, func(e ledger.Entry, absent bool) {
		if found++; absent {
			missing = append(missing, e)
		}
	})
	if err != nil {
		return err
	}
	for source := range c.failed {
		// A folder that is back was walked, so it failed again or has no fault.
		if path := c.root.path(source); source != nearMatches && c.unmet(source) && (gone(path) || isFolder(path)) {
			c.retry(source)
		}
	}
	if found == 0 {
		c.warn("no documents were found in the given paths")
	}
	if len(missing) == 0 || c.options.KeepMissing {
		return nil
	}
	if !c.options.Yes {
		err = c.guard(ctx, missing)
	}
	if err == nil {
		c.remove(missing)
	}
	return err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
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
	return c.walked(c.root.path(source))
}

func (c *corpus) walked(path string) bool {
	return slices.ContainsFunc(c.locations, func(l location) bool { return l.folder && within(l.path, path) })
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
