package read

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/text/names"
)

// record is a row of a table or an object of a JSON file.
type record struct {
	line   int
	fields []field
	err    error // why the record cannot be read
}

type field struct {
	name, value string
	// nested is set for a JSON list or object, whose value is then its source.
	nested bool
}

// get returns the field of that name, or else one whose name differs only in case or outer spaces.
func (r record) get(name string) (field, bool) {
	i := slices.IndexFunc(r.fields, func(f field) bool { return f.name == name })
	if i < 0 {
		i = slices.IndexFunc(r.fields, func(f field) bool { return sameName(f.name, name) })
	}
	if i < 0 {
		return field{}, false
	}
	return r.fields[i], true
}

func sameName(a, b string) bool { return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b)) }

func (r record) names() []string {
	all := make([]string, len(r.fields))
	for i, f := range r.fields {
		all[i] = f.name
	}
	return all
}

// isTextField reports whether name is one of the fields that hold a row's text.
func (o Options) isTextField(name string) bool {
	return slices.ContainsFunc(o.TextFields, func(text string) bool { return sameName(text, name) })
}

// rowWriter makes a document of each record of one file or sheet.
type rowWriter struct {
	Options
	out sink[Item]
	// place names a line in errors, and prefix starts every id.
	place  func(line int) string
	prefix string
	count  int
	// lines holds the line of each id by its hash: all that is kept of a row.
	lines map[uint64]int
	seed  maphash.Seed
}

func (r *Reader) newRowWriter(out sink[Item], place func(int) string) *rowWriter {
	return &rowWriter{Options: r.options, out: out, place: place, lines: map[uint64]int{}, seed: maphash.MakeSeed()}
}

func lineNumber(line int) string { return "line " + strconv.Itoa(line) }

func (w *rowWriter) write(rec record) error {
	w.count++ // a bad row keeps its number, so that mending it renames no other
	item, err := w.item(rec)
	if err != nil {
		return w.out.badRow(w.place(rec.line), err)
	}
	if item.Row == "" {
		item.Row = strconv.Itoa(w.count)
	}
	key := maphash.String(w.seed, item.Row)
	if first, ok := w.lines[key]; ok {
		return w.out.badRow(w.place(rec.line), fmt.Errorf(
			"the id %.80q was already used on %s; make ids unique%s",
			item.Row, w.place(first), hint.Of("or name another field with --id-field")))
	}
	w.lines[key] = rec.line
	item.Row = w.prefix + item.Row
	return w.out(item, nil)
}

// item makes the document of a record. Its Row is empty if the record has no id.
func (o Options) item(rec record) (Item, error) {
	if rec.err != nil {
		return Item{}, rec.err
	}
	var texts, used []string
	for _, name := range o.TextFields {
		f, ok := rec.get(name)
		if f.nested {
			return Item{}, fmt.Errorf("the field %q holds a list or an object, not text", f.name)
		}
		if ok {
			used = append(used, f.name)
		}
		if !isBlank(f.value) {
			texts = append(texts, f.value)
		}
	}
	if len(used) == 0 {
		return Item{}, o.errNoText(rec.names())
	}
	item := Item{Document: graph.Document{Text: strings.Join(texts, "\n\n")}}
	if id, ok := rec.get(o.IDField); ok && !id.nested {
		item.Row, used = strings.TrimSpace(id.value), append(used, id.name)
	}
	for _, f := range rec.fields {
		if item.Size += int64(len(f.value)); !f.nested && !slices.Contains(used, f.name) {
			item.Document.Metadata = withField(item.Document.Metadata, f.name, f.value)
		}
	}
	return item, nil
}

func (o Options) errNoText(present []string) error {
	return hint.Add(fmt.Errorf("no field %q among %s%s",
		strings.Join(o.TextFields, ","), list(present), names.Suggest(o.TextFields[0], present)),
		"name the one that holds the text with --text-field")
}

// list quotes the first few of some names for a message.
func list(all []string) string {
	const most = 12
	if len(all) > most {
		return fmt.Sprintf("%.40q and %d more", all[:most], len(all)-most)
	}
	return fmt.Sprintf("%.40q", all)
}
