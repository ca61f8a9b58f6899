package read

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/tabular"
)

// table is a CSV file or a sheet.
type table struct{ tabular.Table }

// records yields the rows under their column names. A header that comes again, as in joined files, is left out.
// A short row has fields for its own cells and for the needed columns.
func (t table) records(needed func(name string) bool) iter.Seq[record] {
	columns := make([]string, len(t.Header.Cells))
	taken := map[string]bool{}
	var always []int
	for i, name := range t.Header.Cells {
		if name = oneLine(name); name == "" || taken[name] {
			name = strings.TrimSpace(name + " column " + strconv.Itoa(i+1))
		}
		columns[i], taken[name] = name, true
		if needed(name) {
			always = append(always, i)
		}
	}
	return func(yield func(record) bool) {
		for row := range t.Rows {
			rec := record{line: row.Line, err: row.Err}
			if row.Err == nil && slices.Equal(row.Cells, t.Header.Cells) {
				continue
			}
			if row.Width > 0 && len(row.Cells) > t.Header.Width {
				rec.err = fmt.Errorf("%d cells, but the header has %d; quote any cell that holds the separator",
					len(row.Cells), t.Header.Width)
			}
			if row.Width > 0 && row.Width < len(columns) && len(row.Cells) == 1 {
				rec.err = fmt.Errorf("one cell, but the header has %d; remove the line if it is a note, or put quotes "+
					"around a cell that holds a line break", len(columns))
			}
			for i, cell := range row.Cells {
				if i < len(columns) {
					rec.fields = append(rec.fields, field{name: columns[i], value: cell})
				} else {
					rec.fields = append(rec.fields, field{name: "column " + strconv.Itoa(i+1), value: cell})
				}
			}
			for _, i := range always {
				if i >= len(row.Cells) {
					rec.fields = append(rec.fields, field{name: columns[i]})
				}
			}
			if !yield(rec) {
				return
			}
		}
	}
}

func (o Options) hasTextColumn(cells []string) bool { return slices.ContainsFunc(cells, o.isTextField) }

// writeRows makes a document of each row of a table with a text column.
func (t table) writeRows(w *rowWriter) error {
	if err := w.checkSpelling(t); err != nil {
		return err
	}
	for _, name := range w.TextFields {
		same := func(cell string) bool { return sameName(cell, name) }
		if i := slices.IndexFunc(t.Header.Cells, same); i >= 0 && slices.ContainsFunc(t.Header.Cells[i+1:], same) {
			return fmt.Errorf("%s: two columns are named %q; rename one", w.place(t.Header.Line), name)
		}
	}
	for rec := range t.records(w.isTextField) {
		if err := w.write(rec); err != nil {
			return err
		}
	}
	return nil
}

// checkSpelling refuses a text field that the user chose, that the table lacks, and that is close to a column's name.
// Any other may be meant for another file.
func (w *rowWriter) checkSpelling(t table) error {
	others := slices.DeleteFunc(slices.Clone(t.Header.Cells), w.isTextField)
	for _, name := range w.TextFields {
		if name == "text" || slices.ContainsFunc(t.Header.Cells, func(c string) bool { return sameName(c, name) }) {
			continue
		}
		if hint := names.Suggest(name, others); hint != "" {
			return fmt.Errorf("%s: no column %q%s", w.place(t.Header.Line), name, hint)
		}
	}
	return nil
}

// writeWhole adds a table without a text column to a document.
func (t table) writeWhole(b *builder, w *rowWriter) error {
	if err := w.checkSpelling(t); err != nil {
		return err
	}
	defer b.endTable()
	add := func(row tabular.Row, write func([]string)) error {
		if row.Err != nil {
			return w.out.badRow(w.place(row.Line), row.Err)
		}
		if write(row.Cells); b.full() {
			return errTooLong
		}
		return nil
	}
	for _, row := range t.Titles {
		if err := add(row, func(cells []string) { b.paragraph(strings.Join(cells, " ")) }); err != nil {
			return err
		}
	}
	if err := add(t.Header, b.header); err != nil {
		return err
	}
	for row := range t.Rows {
		if err := add(row, b.row); err != nil {
			return err
		}
	}
	return nil
}
