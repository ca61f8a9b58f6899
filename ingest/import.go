package ingest

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest/internal/read"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/text/value"
)

const (
	// triplesPerDocument bounds the work when one imported name is resolved again.
	triplesPerDocument = 5000
	maxImportErrors    = 20
)

// importSource names a file of triples from the folder that holds the workspace, or in full if it lies elsewhere.
func importSource(workspace, path string) string {
	if project := filepath.Dir(workspace); within(project, path) {
		path = root(project).name(path)
	}
	return resolve.ImportPrefix + filepath.ToSlash(path)
}

// importOf returns a file's source, and the parts of its last import. A file that was moved or copied along with the
// workspace keeps the source that it had.
func (r *Runner) importOf(ctx context.Context, path string) (string, map[graph.DocumentID]ledger.Entry, error) {
	workspace, path := r.Ledger.Place(), canonical(path)
	places, err := r.Ledger.FormerPlaces(ctx)
	if err != nil {
		return "", nil, err
	}
	sources := []string{importSource(workspace, path)}
	for _, place := range places {
		sources = append(sources, importSource(place, ledger.Carry(path, workspace, place)), importSource(place, path))
	}
	for _, source := range sources {
		parts := map[graph.DocumentID]ledger.Entry{}
		err := r.Ledger.Entries(ctx, source, func(e ledger.Entry) {
			if e.Source == source {
				parts[e.ID] = e
			}
		})
		if err != nil || len(parts) > 0 {
			return source, parts, err
		}
	}
	return sources[0], nil, nil
}

// Import makes the ledger hold a file's triples, in place of those from its last import. A file with a bad row
// changes nothing.
func (r *Runner) Import(ctx context.Context, path string) (_ Report, err error) {
	reader, err := r.newReader(nil)
	if err != nil {
		return Report{}, err
	}
	defer func() { err = errors.Join(err, reader.Close()) }()
	var survey value.Survey
	var warnings []string
	warn := func(text string) { warnings = append(warnings, text) }
	if err := checkTriples(path, reader.Triples(ctx, path, warn), &survey); err != nil {
		for _, text := range slices.Backward(warnings) {
			err = fmt.Errorf("%s: %s\n%w", path, text, err)
		}
		return Report{}, err
	}
	source, old, err := r.importOf(ctx, path)
	if err != nil {
		return Report{}, err
	}
	return r.do(ctx, Options{}, nil, func(j *run) error {
		return j.phase(ctx, "import", func(f feed) error {
			for _, text := range append(warnings, survey.Doubts()...) {
				f.warn("%s: %s", path, text)
			}
			return feedTriples(f, source, reader.Triples(ctx, path, func(string) {}), survey.Notation(), old)
		})
	})
}

// feedTriples sends a file's triples in parts, and then removes the parts of its last import that are left over.
func feedTriples(f feed, source string, triples iter.Seq2[graph.Triple, error], notation value.Notation,
	old map[graph.DocumentID]ledger.Entry,
) error {
	var claims []graph.Claim
	parts := 0
	send := func() {
		id := graph.DocumentID(source)
		if parts++; parts > 1 {
			id = graph.DocumentID(fmt.Sprintf("%s#%d", source, parts))
		}
		f.send(imported{ledger.Given(id, source, claims), old[id].Version, len(claims)})
		delete(old, id)
		claims = nil
	}
	for triple, err := range triples {
		if err != nil || !f.going() {
			return err
		}
		if claims = append(claims, claimOf(triple, notation)); len(claims) == triplesPerDocument {
			send()
		}
	}
	if len(claims) > 0 {
		send()
	}
	if len(old) > 0 {
		f.send(unfinished(source))
	}
	if f.remove(slices.Collect(maps.Values(old))); f.going() {
		f.send(retried(source))
	}
	return nil
}

// unfinished marks an import from its first change until its last, so that one which was stopped is known for that.
type unfinished string

func (source unfinished) apply(_ context.Context, j *run) {
	j.batch.Failures = append(j.batch.Failures, graph.Failure{Source: string(source), Cause: ledger.UnfinishedImport})
	j.batch.weight++
}

// checkTriples reads the whole file for faults, and shows its values to the survey.
func checkTriples(path string, all iter.Seq2[graph.Triple, error], survey *value.Survey) error {
	var problems []error
	triples := 0
	for t, err := range all {
		if err == nil {
			triples++
			survey.AddValue(graph.Date, t.Qualifiers[graph.From])
			survey.AddValue(graph.Date, t.Qualifiers[graph.Until])
			if kind, ok := value.KindOf(t.ObjectType); ok {
				survey.AddValue(kind, t.Object)
			}
		} else if problems = append(problems, fmt.Errorf("%s: %w", path, err)); len(problems) == maxImportErrors {
			break
		}
	}
	if len(problems) == 0 && triples == 0 {
		return fmt.Errorf("%s holds no triples", path)
	} else if len(problems) > 0 {
		return errors.Join(append(problems, errors.New("nothing was imported"))...)
	}
	return nil
}

// imported is one part of a file of triples, and the version that it replaces.
type imported struct {
	ledger.Batch
	replaces digest.Key
	claims   int
}

func (part imported) apply(ctx context.Context, j *run) {
	j.report.Claims += part.claims
	switch part.replaces {
	case part.Documents[0].Version():
		j.report.Unchanged++
		return
	case 0:
		j.report.Added++
	default:
		j.report.Changed++
	}
	unfinished(part.Documents[0].Source).apply(ctx, j)
	maps.Copy(j.batch.Readings, part.Readings)
	j.batch.Documents = append(j.batch.Documents, part.Documents...)
	j.batch.weight += part.claims
}

func claimOf(t graph.Triple, notation value.Notation) graph.Claim {
	c := graph.Claim{
		Subject: t.Subject, SubjectType: t.SubjectType, Predicate: t.Predicate, Object: t.Object, ObjectType: t.ObjectType,
	}
	if kind, ok := value.KindOf(t.ObjectType); ok {
		c.Value, c.ObjectType = new(notation.Parse(kind, t.Object)), string(kind)
	}
	for _, name := range slices.Sorted(maps.Keys(t.Qualifiers)) {
		kind := graph.Text
		switch name {
		case graph.From, graph.Until, graph.On, graph.Period:
			kind = graph.Date
		case read.Stance:
			c.Stance = graph.Stance(t.Qualifiers[name])
			continue
		}
		parsed := notation.Parse(kind, t.Qualifiers[name])
		c.Qualifiers = append(c.Qualifiers, graph.Qualifier{Name: name, Value: parsed})
	}
	return c
}
