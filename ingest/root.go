package ingest

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/relata/relata/ingest/internal/scan"
	"github.com/relata/relata/internal/ledger"
)

// keyRoot remembers the folder that documents are named from.
const keyRoot = "root"

// root is the folder that documents are named from.
type root string

// name returns a file's source.
func (r root) name(path string) string {
	if relative, err := filepath.Rel(string(r), path); err == nil {
		path = relative
	}
	if path = filepath.ToSlash(path); !isFile(path) {
		return "./" + path
	}
	return path
}

func (r root) path(source string) string {
	if source = filepath.FromSlash(source); filepath.IsAbs(source) {
		return source
	}
	return filepath.Join(string(r), source)
}

// holding returns the nearest folder that holds both a folder and a path.
func holding(folder, path string) string {
	for !within(folder, path) && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	return folder
}

// knownRoot returns the remembered root, or "" if there is none. If the workspace has been moved or copied, the root
// went along when its files are there, unless the folder that is asked for lies in the place left behind.
func (r *Runner) knownRoot(ctx context.Context, asked string) (root, error) {
	var stored string
	if err := r.Ledger.Setting(ctx, keyRoot, &stored); err != nil || stored == "" {
		return "", err
	}
	workspace := r.Ledger.Place()
	known := root(workspace).path(stored)
	places, err := r.Ledger.FormerPlaces(ctx)
	if err != nil {
		return "", err
	}
	for _, place := range places {
		left := root(place).path(stored)
		candidate := ledger.Carry(left, place, workspace)
		if within(left, asked) && !within(candidate, asked) {
			candidate = left
		}
		if candidate == known || !exists(candidate) {
			continue
		}
		there := func(source string) bool { return exists(root(candidate).path(source)) }
		found, all, err := r.countDocuments(ctx, there)
		if err != nil || 2*sum(found) >= all {
			return root(candidate), err
		}
	}
	return root(known), nil
}

// findRoot keeps the root that the first run chose: the folder that holds all of its paths. A corpus that has moved
// takes its root along.
func (c *corpus) findRoot(ctx context.Context) (root, error) {
	if len(c.locations) == 0 {
		return c.knownRoot(ctx, "")
	}
	common := c.locations[0].path
	if !c.locations[0].folder {
		common = filepath.Dir(common)
	}
	for _, l := range c.locations {
		common = holding(common, l.path)
	}
	found, err := c.knownRoot(ctx, common)
	moved := found == ""
	if err == nil && !moved && !within(string(found), common) {
		moved, err = c.moved(ctx, found, root(common))
	}
	if moved {
		found = root(common)
	}
	if err != nil || c.options.DryRun {
		return found, err
	}
	// Beside the workspace the root is relative, so that the two can be moved or copied together.
	stored := string(found)
	if workspace := c.Ledger.Place(); within(filepath.Dir(workspace), stored) {
		stored = root(workspace).name(stored)
	}
	return found, c.Ledger.Remember(ctx, keyRoot, stored)
}

// moved reports whether most documents have left the old root, and are under the new one with the same text. Names
// alone prove nothing, since every month may have its report.txt.
func (c *corpus) moved(ctx context.Context, from, to root) (bool, error) {
	// The copy of a project leaves its original in place, but has the workspace nearer to its own files.
	workspace := c.Ledger.Place()
	copied := len(holding(workspace, string(to))) > len(holding(workspace, string(from)))
	namesakes, all, err := c.countDocuments(ctx, func(source string) bool {
		return (copied || gone(from.path(source))) && exists(to.path(source))
	})
	if err != nil || 2*sum(namesakes) <= all {
		return all == 0, err
	}
	same := 0
	for source, documents := range namesakes {
		n, err := c.sameDocuments(ctx, source, to.path(source))
		if same += min(n, documents); err != nil || 2*same > all {
			return err == nil, err
		}
	}
	c.lookalike = string(from)
	return false, nil
}

// sameDocuments counts the documents of a source that a file holds unchanged.
func (c *corpus) sameDocuments(ctx context.Context, source, path string) (same int, err error) {
	stored, err := c.Ledger.Stamp(source)
	if err != nil {
		return 0, err
	}
	old := parseStamp(stored)
	if now, err := c.stamp(scan.Stat(path)); err == nil && now != "" && strings.HasPrefix(old.stamp, now) {
		return old.documents, nil
	}
	for item, unreadable := range c.reader.File(ctx, path) {
		if unreadable != nil {
			continue
		}
		// A document that the ledger lacks has no text.
		old, err := c.Ledger.Document(ctx, documentID(source, item))
		if err == nil && old.Text == item.Document.Text {
			same++
		}
	}
	return same, ctx.Err()
}

// countDocuments counts the documents of all files, and by source those of the files that are picked.
func (r *Runner) countDocuments(
	ctx context.Context, pick func(source string) bool,
) (picked map[string]int, all int, err error) {
	picked = map[string]int{}
	last, chosen := "", false
	err = r.Ledger.Entries(ctx, "", func(e ledger.Entry) {
		if !isFile(e.Source) {
			return
		}
		if all++; e.Source != last {
			last, chosen = e.Source, pick(e.Source)
		}
		if chosen {
			picked[e.Source]++
		}
	})
	return picked, all, err
}

func sum(counts map[string]int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
