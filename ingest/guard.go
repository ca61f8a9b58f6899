package ingest

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/ledger"
)

// scope is what may be away as a whole, as an unmounted drive is: a path of the run, or a linked folder under one.
type scope struct {
	name         string // a source, or an absolute path
	before, lost int
	example      ledger.Entry
}

// guard refuses to remove most of the documents of any one scope. A renamed document is no loss.
func (c *corpus) guard(ctx context.Context, missing []ledger.Entry) error {
	scopes := c.scopes(missing)
	err := c.entries(ctx, func(e ledger.Entry, absent bool) {
		if c.documents[digest.Document(e.ID)] {
			return // this run added it
		}
		_, renamed := c.versions[e.Version]
		for _, s := range c.enclosing(scopes, e.Source) {
			if s.before++; absent && !renamed {
				s.lost, s.example = s.lost+1, e
			}
		}
	})
	if err != nil {
		return err
	}
	var worst *scope
	for _, s := range scopes {
		if 2*s.lost > s.before && (worst == nil || s.name < worst.name) {
			worst = s
		}
	}
	if worst == nil {
		return nil
	}
	return hint.Add(fmt.Errorf("%w: %d of %d documents in %s, such as %s. They were kept",
		ErrUnconfirmed, worst.lost, worst.before, worst.name, worst.example.ID),
		"pass --yes to remove them, or --keep-missing")
}

func (c *corpus) scopes(missing []ledger.Entry) map[string]*scope {
	names := slices.Clone(c.streams)
	for _, l := range c.locations {
		names = append(names, l.path)
	}
	seen := map[string]bool{}
	for _, e := range missing {
		if !isFile(e.Source) {
			continue
		}
		for dir := filepath.Dir(c.root.path(e.Source)); !seen[dir] && c.walked(dir); dir = filepath.Dir(dir) {
			seen[dir] = true
			if info, err := os.Lstat(dir); err == nil && info.Mode()&fs.ModeSymlink != 0 {
				names = append(names, dir)
			}
		}
	}
	scopes := map[string]*scope{}
	for _, name := range names {
		scopes[name] = &scope{name: name}
	}
	return scopes
}

// enclosing returns the scopes that a source lies in.
func (c *corpus) enclosing(scopes map[string]*scope, source string) (found []*scope) {
	if !isFile(source) {
		if s := scopes[source]; s != nil {
			return []*scope{s}
		}
		return nil
	}
	for path, below := c.root.path(source), ""; path != below; path, below = filepath.Dir(path), path {
		if s := scopes[path]; s != nil {
			found = append(found, s)
		}
	}
	return found
}
