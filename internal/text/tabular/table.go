// Package tabular finds the header and the rows of a table, as people and spreadsheets save it.
package tabular

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// The limits on one row.
const (
	MaxRow     = 16 << 20 // bytes
	MaxColumns = 16384    // as in Excel
)

// The errors of a row that is past a limit.
var (
	ErrRowTooLong = fmt.Errorf("longer than the limit of %d MiB for one row", MaxRow>>20)
	ErrTooWide    = fmt.Errorf("more columns than the limit of %d", MaxColumns)
)

// Row is a row of a CSV file or a sheet that is not blank.
type Row struct {
	Line  int
	Cells []string // without the blank ones at the end
	Width int      // the count of cells with them, or 0 in a sheet, where it means nothing
	Err   error
}

func (r Row) filled() int {
	n := 0
	for _, cell := range r.Cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

// Trim drops the blank cells at the end of a row.
func Trim(cells []string) []string {
	for len(cells) > 0 && strings.TrimSpace(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// Table is rows with their header found.
type Table struct {
	Titles []Row // the rows above the header
	Header Row
	// Named is set if the header is one that the caller knows.
	Named bool
	Rows  iter.Seq[Row]
}

// headerRows is how far down a header is looked for.
const headerRows = 20

// With finds the header of rows, and hands the table to use unless it is empty.
func With(rows iter.Seq[Row], known func(cells []string) bool, use func(Table) error) error {
	next, stop := iter.Pull(rows)
	defer stop()
	var top []Row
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
	return use(Table{Titles: top[:at], Header: top[at], Named: named, Rows: func(yield func(Row) bool) {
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
func findHeader(top []Row, known func([]string) bool) (at int, named bool) {
	most := 0
	for i, row := range top {
		if row.Err != nil && i == 0 {
			return 0, false
		}
		afterBlank := i > 0 && row.Line > top[i-1].Line+1
		if (most <= 1 || row.filled() > most || afterBlank && row.filled() == most) && known(row.Cells) {
			return i, true
		}
		most = max(most, row.filled())
	}
	return slices.IndexFunc(top, func(row Row) bool {
		return 2*row.filled() > most || most == 2 && len(row.Cells) == 2 // an index column has no name
	}), false
}
