package read

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/export"
	"github.com/relata/relata/internal/text/tabular"
)

// The names of each part of a triple, the preferred one first. An edge list may have "from"
// and "to" for its ends, so those are tried last.
var (
	subjectNames     = []string{"subject", "head", "subj", "s", "h", "source", "src", "entity1", "from"}
	predicateNames   = []string{"predicate", "relation", "relationship", "property", "pred", "rel", "p", "r", "type"}
	objectNames      = []string{"object", "tail", "obj", "o", "t", "target", "dst", "entity2", "to"}
	subjectTypeNames = []string{"subjecttype", "headtype", "sourcetype"}
	objectTypeNames  = []string{"objecttype", "tailtype", "targettype"}
	onNames          = []string{"on", "eventdate"}
	fromNames        = []string{"from", "since", "validfrom", "startdate"}
	untilNames       = []string{"until", "validuntil", "validto", "enddate", "to"}
)

// tripleFiles holds the text formats of triples. Public graphs come as train.txt.
var tripleFiles = map[string]syntax{
	".csv": csvFile, ".tsv": tsvFile, ".tab": tsvFile, ".txt": tsvFile, ".text": tsvFile, ".rst": tsvFile,
	".json": jsonFile, ".jsonl": jsonLines, ".ndjson": jsonLines,
}

// Triples reads a CSV, TSV, XLSX, JSON or JSONL file of triples. A bad row yields an error, and reading goes on.
func (r *Reader) Triples(ctx context.Context, path string, warn func(string)) iter.Seq2[graph.Triple, error] {
	return sequence(ctx, func(out sink[graph.Triple]) error {
		f, isWorkbook := tripleFiles[extension(path)], slices.Contains([]string{".xlsx", ".xlsm"}, extension(path))
		if f == 0 && !isWorkbook {
			return fmt.Errorf("%w; save triples as .csv, .tsv, .xlsx, .json or .jsonl", ErrUnsupported)
		}
		return withFile(path, func(file *os.File, size int64) error {
			if isWorkbook {
				sheets := workbook{known: isTripleHeader, warn: warn}
				return sheets.each(ctx, io.NewSectionReader(file, 0, size), func(name string, t table) error {
					return tableTriples(t, sheetRow(name), out)
				})
			}
			in, err := r.decode(file, "")
			if err != nil {
				return err
			}
			if f == jsonFile || f == jsonLines {
				isRow := func(rec record) bool { return isTripleHeader(rec.names()) }
				w := tripleWriter{out: out, place: lineNumber}
				err := jsonRecords(f, in, isRow, func(rec record, _ bool) error { return w.write(rec) })
				return cmp.Or(w.flush(), err)
			}
			return withDelimited(f, in, isTripleHeader, func(t table) error { return tableTriples(t, lineNumber, out) })
		})
	})
}

var nameSeparators = strings.NewReplacer("_", "", "-", "", " ", "")

// columnKeys folds case and separators, so that "Subject Type" is "subject_type".
func columnKeys(names []string) []string {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = nameSeparators.Replace(strings.ToLower(strings.TrimSpace(name)))
	}
	return keys
}

// column returns the index of the first synonym that keys holds, or -1.
func column(keys, synonyms []string) int {
	for _, synonym := range synonyms {
		if i := slices.Index(keys, synonym); i >= 0 {
			return i
		}
	}
	return -1
}

// namedParts counts how many of subject, predicate and object the cells name.
func namedParts(cells []string) int {
	n, keys := 0, columnKeys(cells)
	for _, synonyms := range [][]string{subjectNames, predicateNames, objectNames} {
		if column(keys, synonyms) >= 0 {
			n++
		}
	}
	return n
}

func isTripleHeader(cells []string) bool { return namedParts(cells) == 3 }

func errNoTriple(names []string) error {
	return fmt.Errorf("expected subject, predicate and object, but found %s", list(names))
}

func tableTriples(t table, place func(int) string, out sink[graph.Triple]) error {
	if !t.Named {
		// Taking a half-known header for a fact would be a silent misreading.
		if len(t.Header.Cells) != 3 || namedParts(t.Header.Cells) == 2 {
			return fmt.Errorf("%s: %w; add or mend the header", place(t.Header.Line), errNoTriple(t.Header.Cells))
		}
		top, rest := append(slices.Clip(t.Titles), t.Header), t.Rows
		t.Header = tabular.Row{Cells: []string{"subject", "predicate", "object"}, Width: 3}
		t.Rows = func(yield func(tabular.Row) bool) {
			for _, row := range top {
				if !yield(row) {
					return
				}
			}
			rest(yield)
		}
	}
	w := tripleWriter{out: out, place: place}
	exported := export.IsCSVHeader(t.Header.Cells)
	for rec := range t.records(func(name string) bool { return namedParts([]string{name}) > 0 }) {
		if exported {
			rec.unguard()
		}
		if err := w.write(rec); err != nil {
			return err
		}
	}
	return w.flush()
}

// unguard undoes what a CSV export does for the sake of spreadsheets.
func (r record) unguard() {
	for i, f := range r.fields {
		r.fields[i].value = export.Unguard(f.value)
		r.fields[i].nested = (f.name == "qualifiers" || f.name == "occurrences") && !isBlank(f.value)
	}
}

func (r record) triple() (graph.Triple, error) {
	if r.err != nil {
		return graph.Triple{}, r.err
	}
	if !isTripleHeader(r.names()) {
		return graph.Triple{}, errNoTriple(r.names())
	}
	var err error
	keys := columnKeys(r.names())
	take := func(synonyms []string, required bool) string {
		i := column(keys, synonyms)
		if i < 0 {
			return ""
		}
		keys[i] = "" // "from" is the subject or the date, never both
		switch f := r.fields[i]; {
		case err != nil:
		case f.nested:
			err = fmt.Errorf("the field %q holds a list or an object; write one triple a row", f.name)
		case required && isBlank(f.value):
			err = fmt.Errorf("the %s is empty", synonyms[0])
		}
		return strings.TrimSpace(r.fields[i].value)
	}
	t := graph.Triple{
		Subject: take(subjectNames, true), Predicate: take(predicateNames, true), Object: take(objectNames, true),
		SubjectType: take(subjectTypeNames, false), ObjectType: take(objectTypeNames, false),
	}
	t.Qualifiers = withField(t.Qualifiers, graph.From, take(fromNames, false))
	t.Qualifiers = withField(t.Qualifiers, graph.Until, take(untilNames, false))
	t.Qualifiers = withField(t.Qualifiers, graph.On, take(onNames, false))
	t.Qualifiers = withField(t.Qualifiers, graph.Period, take([]string{graph.Period}, false))
	if f, _ := r.get("qualifiers"); f.nested && err == nil {
		err = addQualifiers(&t, []byte(f.value))
	}
	return t, err
}

// addQualifiers takes the qualifiers of an exported fact, or an object of names and values.
func addQualifiers(t *graph.Triple, source []byte) error {
	fields, err := jsonFields(source)
	if err != nil {
		var exported []graph.Qualifier
		if json.Unmarshal(source, &exported) != nil {
			return errors.New(`"qualifiers" is neither an object nor a list as export writes it`)
		}
		for _, q := range exported {
			fields = append(fields, field{name: q.Name, value: wordsOf(q.Value)})
		}
	}
	for _, f := range fields {
		if _, ok := t.Qualifiers[f.name]; !ok && !f.nested {
			t.Qualifiers = withField(t.Qualifiers, f.name, f.value)
		}
	}
	return nil
}
