package read

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/internal/text/names"
)

// tableRow is a row of a CSV file or a sheet that is not blank.
type tableRow struct {
	line  int
	cells []string // without the blank ones at the end
	width int      // the count of cells with them, or 0 in a sheet, where it means nothing
	err   error
}

func (r tableRow) filled() int {
	n := 0
	for _, cell := range r.cells {
		if !isBlank(cell) {
			n++
		}
	}
	return n
}

// table is rows with their header found.
type table struct {
	titles []tableRow // the rows above the header
	header tableRow
	// named is set if the header is one that the caller knows.
	named bool
	rows  iter.Seq[tableRow]
}

// headerRows is how far down a header is looked for.
const headerRows = 20

// withTable finds the header of rows, and hands the table to use unless it is empty.
func withTable(rows iter.Seq[tableRow], known func(cells []string) bool, use func(table) error) error {
	next, stop := iter.Pull(rows)
	defer stop()
	var top []tableRow
	for len(top) < headerRows {
		row, ok := next()
		if !ok {
			break
		}
		top = append(top, row)
	}
	if len(top) == 0 {
		return nil
	}
	at, named := findHeader(top, known)
	return use(table{titles: top[:at], header: top[at], named: named, rows: func(yield func(tableRow) bool) {
		for _, row := range top[at+1:] {
			if !yield(row) {
				return
			}
		}
		for row, ok := next(); ok && yield(row); {
			row, ok = next()
		}
	}})
}

// findHeader passes over title rows, which fill fewer cells than the header. It takes the first known header, or else
// the first row that fills more than half as many cells as the fullest.
func findHeader(top []tableRow, known func([]string) bool) (at int, named bool) {
	most := 0
	for i, row := range top {
		if row.err != nil && i == 0 {
			return 0, false
		}
		afterBlank := i > 0 && row.line > top[i-1].line+1
		if (most <= 1 || row.filled() > most || afterBlank && row.filled() == most) && known(row.cells) {
			return i, true
		}
		most = max(most, row.filled())
	}
	return slices.IndexFunc(top, func(row tableRow) bool {
		return 2*row.filled() > most || most == 2 && len(row.cells) == 2 // an index column has no name
	}), false
}

// records yields the rows under their column names. A header that comes again, as in joined files, is left out.
// A short row has fields for its own cells and for the needed columns.
func (t table) records(needed func(name string) bool) iter.Seq[record] {
	columns := make([]string, len(t.header.cells))
	taken := map[string]bool{}
	var always []int
	for i, name := range t.header.cells {
		if name = oneLine(name); name == "" || taken[name] {
			name = strings.TrimSpace(name + " column " + strconv.Itoa(i+1))
		}
		columns[i], taken[name] = name, true
		if needed(name) {
			always = append(always, i)
		}
	}
	return func(yield func(record) bool) {
		for row := range t.rows {
			rec := record{line: row.line, err: row.err}
			if row.err == nil && slices.Equal(row.cells, t.header.cells) {
				continue
			}
			if row.width > 0 && len(row.cells) > t.header.width {
				rec.err = fmt.Errorf("%d cells, but the header has %d; quote any cell that holds the separator",
					len(row.cells), t.header.width)
			}
			if row.width > 0 && row.width < len(columns) && len(row.cells) == 1 {
				rec.err = fmt.Errorf("one cell, but the header has %d; remove the line if it is a note, or put quotes "+
					"around a cell that holds a line break", len(columns))
			}
			for i, cell := range row.cells {
				if i < len(columns) {
					rec.fields = append(rec.fields, field{name: columns[i], value: cell})
				} else {
					rec.fields = append(rec.fields, field{name: "column " + strconv.Itoa(i+1), value: cell})
				}
			}
			for _, i := range always {
				if i >= len(row.cells) {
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
		if i := slices.IndexFunc(t.header.cells, same); i >= 0 && slices.ContainsFunc(t.header.cells[i+1:], same) {
			return fmt.Errorf("%s: two columns are named %q; rename one", w.place(t.header.line), name)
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
	others := slices.DeleteFunc(slices.Clone(t.header.cells), w.isTextField)
	for _, name := range w.TextFields {
		if name == "text" || slices.ContainsFunc(t.header.cells, func(c string) bool { return sameName(c, name) }) {
			continue
		}
		if hint := names.Suggest(name, others); hint != "" {
			return fmt.Errorf("%s: no column %q%s", w.place(t.header.line), name, hint)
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
	add := func(row tableRow, write func([]string)) error {
		if row.err != nil {
			return w.out.badRow(w.place(row.line), row.err)
		}
		if write(row.cells); b.full() {
			return errTooLong
		}
		return nil
	}
	for _, row := range t.titles {
		if err := add(row, func(cells []string) { b.paragraph(strings.Join(cells, " ")) }); err != nil {
			return err
		}
	}
	if err := add(t.header, b.header); err != nil {
		return err
	}
	for row := range t.rows {
		if err := add(row, b.row); err != nil {
			return err
		}
	}
	return nil
}
