package export

import (
	"encoding/csv"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
)

// maxCell is the most that a spreadsheet's cell holds.
const maxCell = 32767

var csvHeader = []string{
	"subject", "subject_type", "predicate", "object", "object_type", "date", "number", "unit", "from", "until",
	"qualifiers", "accepted", "conflict", "sources", "document", "start", "end", "page", "quote", "quotes", "evidence",
	"id", "subject_id", "object_id",
}

// IsCSVHeader reports whether a table is a CSV export, perhaps with more columns on its right.
func IsCSVHeader(cells []string) bool {
	return slices.Equal(cells[:min(len(cells), len(csvHeader))], csvHeader)
}

type table struct {
	out  *output
	rows *csv.Writer
}

func beginCSV(out *output) encoder {
	e := table{out, csv.NewWriter(out.w)}
	e.row(append(slices.Clip(csvHeader), "stance", "occurrences", "confidence")...)
	return e
}

func (e table) fact(f graph.Fact) {
	var v graph.Value
	if f.Value != nil {
		v = *f.Value
	}
	var document, start, end, page, quote string
	if len(f.Evidence) > 0 {
		first := f.Evidence[0]
		document, quote = string(first.Document), first.Quote
		start, end = strconv.Itoa(first.Start), strconv.Itoa(first.End)
		if first.Page > 0 {
			page = strconv.Itoa(first.Page)
		}
	}
	from, until := period(f)
	e.row(f.Subject, f.SubjectType, f.Predicate, f.Object, f.ObjectType, v.Date, decimal(exact(v)), v.Unit, from, until,
		jsonList(e.out, f.Qualifiers), strconv.FormatBool(f.Accepted), strconv.FormatBool(f.Conflict),
		strconv.Itoa(f.Sources), document, start, end, page, quote, strconv.Itoa(len(f.Evidence)),
		fitting(e.out, f.Evidence), string(f.ID), string(f.SubjectID), string(f.ObjectID), string(f.Stance),
		e.occurrences(several(f)), confidence(f.Confidence))
}

// occurrences leaves out their quotes, and then the last of them, until they fit in a cell.
func (e table) occurrences(all []graph.Occurrence) string {
	if cell := jsonList(e.out, all); len(cell) <= maxCell {
		return cell
	}
	return fitting(e.out, each(all, func(o graph.Occurrence) graph.Occurrence {
		o.Evidence = nil
		return o
	}))
}

// fitting lists as many items as fit in a cell. More would spill into the rows below.
func fitting[T any](out *output, all []T) string {
	var items []string
	size := len("[]")
	for _, one := range all {
		item := out.json(one)
		if size += len(item) + len(","); size > maxCell {
			break
		}
		items = append(items, item)
	}
	return "[" + strings.Join(items, ",") + "]"
}

func (e table) row(cells ...string) {
	if err := e.rows.Write(each(cells, guard)); e.out.err == nil {
		e.out.err = err
	}
}

func (e table) end() {
	if e.rows.Flush(); e.out.err == nil {
		e.out.err = e.rows.Error()
	}
}

// guard puts an apostrophe before a cell that a spreadsheet would compute. A NUL would make the file a binary one.
func guard(cell string) string {
	if cell = strings.ReplaceAll(cell, "\x00", "\uFFFD"); isFormula(cell) {
		return "'" + cell
	}
	return cell
}

// Unguard returns the text that a cell of a CSV export stands for.
func Unguard(cell string) string {
	if text, ok := strings.CutPrefix(cell, "'"); ok && isFormula(text) {
		return text
	}
	return cell
}

var negative = regexp.MustCompile(`^-[0-9]+(\.[0-9]+)?$`)

// isFormula looks past apostrophes too, so that a text's own can be told from the guard.
func isFormula(cell string) bool {
	for _, r := range cell {
		if r != '\'' && !unicode.IsSpace(r) && !unicode.IsControl(r) {
			return strings.ContainsRune("=+-@＝＋－＠", r) && !negative.MatchString(cell)
		}
	}
	return false
}

// exact is a value's number for a format that has no place for a bound, and would pass it off as the amount.
func exact(v graph.Value) *float64 {
	if v.Bound != "" {
		return nil
	}
	return v.Number
}
