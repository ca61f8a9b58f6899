package read

import (
	"context"
	"io"

	"github.com/relata/relata/internal/text/tabular"
)

// delimited reads a CSV or TSV file: a document a row if it has a text column, else one document.
func (r *Reader) delimited(f syntax) textParser {
	return func(_ context.Context, in io.Reader, out sink[Item]) error { return r.readDelimited(f, in, out) }
}

func (r *Reader) readDelimited(f syntax, in io.Reader, out sink[Item]) error {
	w := r.newRowWriter(out, lineNumber)
	var b builder
	var perRow bool
	err := withDelimited(f, in, r.options.hasTextColumn, func(t table) error {
		if perRow = t.Named; perRow {
			return t.writeRows(w)
		}
		return t.writeWhole(&b, w)
	})
	if err != nil || perRow {
		return err
	}
	return out.result(b.item(nil))
}

// withDelimited hands the table in a CSV or TSV file to use.
func withDelimited(f syntax, in io.Reader, known func([]string) bool, use func(table) error) error {
	return tabular.WithDelimited(in, f == tsvFile, known, func(t tabular.Table) error { return use(table{t}) })
}
