package program

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
)

const maxColumns = 20

// column is a heading and the way to an item's cell.
type column struct {
	name  string
	cells func(*item) []*item
}

func tabulate(ctx context.Context, c *call) (*value, error) {
	items := c.input("items")
	wanted := qualifierNames(items.items)
	if text := c.text("columns"); text != "" {
		if wanted = splitList(text, ","); len(wanted) > maxColumns {
			return nil, c.faultf("a table has at most %d columns", maxColumns)
		}
	}
	columns := ownColumns(items.kind)
	for _, name := range wanted {
		if slices.ContainsFunc(columns, func(own column) bool { return own.name == name }) {
			continue
		}
		cells, err := c.column(ctx, items, name)
		if err != nil {
			return nil, err
		}
		columns = append(columns, column{name, cells})
	}
	return layOut(items.items, columns), nil
}

// ownColumns show the items themselves.
func ownColumns(kind Type) []column {
	self := column{"name", func(i *item) []*item { return []*item{textItem(i.label)} }}
	switch kind {
	case Facts:
		var columns []column
		for _, name := range []string{subjectField, predicateField, objectField} {
			columns = append(columns, column{name, func(i *item) []*item { return i.field(name) }})
		}
		return columns
	case Measures:
		return []column{self, {"value", func(i *item) []*item {
			return []*item{textItem(strconv.FormatFloat(*i.measure, 'f', -1, 64))}
		}}}
	}
	return []column{self}
}

// cellText adds the date to words such as "the same year", which say nothing away from their sentence.
func cellText(cell *item) string {
	if v := cell.value; v != nil && v.Inferred && v.Date != "" {
		return cell.label + " (" + v.Date + ")"
	}
	return cell.label
}

// layOut gives each item a row, and makes it rest on its cells.
func layOut(items []*item, columns []column) *value {
	if len(items) == 0 {
		return &value{}
	}
	v := &value{table: &graph.AnswerTable{Columns: namesOf(columns, func(c column) string { return c.name })}}
	for _, i := range items {
		row := make([]string, len(columns))
		var shown []*item
		for n, column := range columns {
			cells := merged(column.cells(i))
			row[n] = strings.Join(namesOf(cells, cellText), "; ")
			shown = append(shown, cells...)
		}
		v.table.Rows, v.items = append(v.table.Rows, row), append(v.items, i.because(shown...))
	}
	return v
}

func timeline(ctx context.Context, c *call) (*value, error) {
	items := c.input("items")
	datesOf := earliestDate
	if name := c.text("when"); name != "" {
		var err error
		if datesOf, err = c.column(ctx, items, name); err != nil {
			return nil, err
		}
	}
	var events []*item
	dates, undated := map[*item]*item{}, 0
	for _, i := range items.byFact().items {
		before := len(events)
		for _, date := range datesOf(i) {
			if date.operand().date != "" {
				event := i.because(date)
				events, dates[event] = append(events, event), date
			}
		}
		if len(events) == before {
			undated++
		}
	}
	if undated > 0 {
		c.notef("items left out because they have no date: %d", undated)
	}
	slices.SortStableFunc(events, func(a, b *item) int { return byDate(dates[a], dates[b]) })
	when := column{"date", func(i *item) []*item { return []*item{dates[i]} }}
	return layOut(events, append([]column{when}, ownColumns(items.kind)...)), nil
}

func byDate(a, b *item) int { return cmp.Compare(a.operand().date, b.operand().date) }

// earliestDate returns the first date among the item's own value and the qualifiers of its facts.
func earliestDate(i *item) []*item {
	candidates := []*item{i}
	if i.fact != nil {
		candidates = i.field(objectField)
	}
	for _, name := range qualifierNames([]*item{i}) {
		if name != graph.Stated {
			candidates = append(candidates, i.field(name)...)
		}
	}
	candidates = slices.DeleteFunc(candidates, func(date *item) bool { return date.operand().date == "" })
	if len(candidates) == 0 {
		return nil
	}
	return []*item{slices.MinFunc(candidates, byDate)}
}

func splitList(text, separator string) (parts []string) {
	for part := range strings.SplitSeq(text, separator) {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}
