package ledger

import (
	"slices"
	"strings"
)

// rowsAtOnce share a statement. Starting and ending one costs more than a small row does.
const rowsAtOnce = 32

// inserter adds rows to a table, in order. They are all there once it is flushed.
type inserter struct {
	t         *tx
	one, many string
	columns   int
	cells     []any
}

func (t *tx) inserter(table string, columns int) *inserter {
	row := "(?" + strings.Repeat(", ?", columns-1) + ")"
	// An error ends the whole transaction, so the statement need keep no journal by which to undo itself.
	one := "INSERT OR FAIL INTO " + table + " VALUES " + row
	return &inserter{t: t, one: one, many: one + strings.Repeat(", "+row, rowsAtOnce-1), columns: columns}
}

func (i *inserter) add(row ...any) {
	if i.cells = append(i.cells, row...); len(i.cells) == rowsAtOnce*i.columns {
		i.t.exec(i.many, i.cells...)
		i.cells = i.cells[:0]
	}
}

func (i *inserter) flush() {
	for row := range slices.Chunk(i.cells, i.columns) {
		i.t.exec(i.one, row...)
	}
	i.cells = i.cells[:0]
}
