package teach

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest"
	"github.com/relata/relata/internal/atomicfile"
	"github.com/relata/relata/internal/mark"
)

const (
	// Passages are short enough to check at a glance, and are picked from a pool some times their number.
	passageSize, poolFactor      = 700, 10
	defaultPassages, maxPassages = 20, 1000
)

const (
	starterSettings = "# Paths are relative to this file.\nschema: schema.yaml\nguidelines: guidelines.md\n"
	starterSchema   = `# Replace these with the facts that you want.
types:
  Person: A named human being.
  Organization: A company, agency or other body.
  Place: A town, region or country.

relations:
  works for: {definition: The person is employed by the organization., subject: Person, object: Organization}
  based in: {definition: The organization has its head office in the place., subject: Organization, object: Place}
`
	starterGuidelines = "# General\n\nGive only what the text states.\n"
)

// Source is a corpus that has no labels yet.
type Source struct {
	// Config says which files are read, and names the inputs, which are not.
	Config config.Config
	Paths  []string
	// Passages is how many the model reads; 0 means 20.
	Passages int
	// Goal is what the graph is wanted for.
	Goal string
}

// draw returns a pool of passages, and how many of them to read.
func (s Source) draw(ctx context.Context, notice Notice) (pool []graph.Sample, n int, err error) {
	if n = cmp.Or(s.Passages, defaultPassages); n < 0 || n > maxPassages {
		return nil, 0, mark.Usagef("--passages takes a number from 1 to %d", maxPassages)
	}
	s.Config.Corpus.ChunkSize = min(s.Config.Corpus.ChunkSize, passageSize)
	pool, skipped, err := ingest.Excerpts(ctx, s.Config, s.Paths, poolFactor*n)
	for _, reason := range skipped {
		notice("Skipped %v", reason)
	}
	if err == nil && len(pool) == 0 {
		err = fmt.Errorf("found no text to read in %q", s.Paths)
	}
	return pool, n, err
}

func vacant(path, advice string) error {
	if _, err := os.Lstat(path); err == nil {
		return mark.Usagef("%s is there already; %s", path, advice)
	}
	return nil
}

// Init writes schema.yaml and guidelines.md into a folder, and a relata.yaml that names them if it has none. The model
// proposes them from the source. If that has no paths they are starters to edit. It replaces no file.
func Init(ctx context.Context, t Trial, from Source, dir string, notice Notice) (made Written, err error) {
	files := []string{filepath.Join(dir, "schema.yaml"), filepath.Join(dir, "guidelines.md"),
		filepath.Join(dir, "relata.yaml")}
	const advice = "move it away, or name another folder with --out"
	if err := cmp.Or(vacant(files[0], advice), vacant(files[1], advice)); err != nil {
		return made, err
	}
	contents := []string{starterSchema, starterGuidelines, starterSettings}
	if len(from.Paths) > 0 {
		pool, n, err := from.draw(ctx, notice)
		if err != nil {
			return made, err
		}
		made.Passages = min(len(pool), n)
		if contents[0], contents[1], made.Usage, err = t.design(ctx, pool, n, from.Goal); err != nil {
			return made, err
		}
	}
	if vacant(files[2], "") != nil {
		notice("%s was left as it is. Name the schema and the guidelines in it.", files[2])
		files = files[:2]
	}
	err = os.MkdirAll(dir, 0o777)
	for i, file := range files {
		err = cmp.Or(err, atomicfile.Write(file, []byte(contents[i])))
	}
	made.Files = files
	return made, err
}
