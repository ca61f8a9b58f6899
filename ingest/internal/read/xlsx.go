package read

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/relata/relata/internal/text/tabular"
)

// workbook makes a document of each row of the sheets with a text column, and one document of all other sheets.
func (r *Reader) workbook(ctx context.Context, data *io.SectionReader, out sink[Item]) error {
	var b builder
	perRow := false
	// Warnings go with the next document.
	warning := func(item Item, err error) error {
		if err == nil {
			item.Warnings, b.warnings = b.warnings, nil
		}
		return out(item, err)
	}
	sheets := workbook{known: r.options.hasTextColumn, idField: r.options.IDField}
	sheets.warn = func(text string) { b.warn(0, "%s", text) }
	err := sheets.each(ctx, data, func(name string, t table) error {
		w := r.newRowWriter(warning, sheetRow(name))
		if !t.Named {
			b.heading(1, name)
			return t.withListsInCells().writeWhole(&b, w)
		}
		if perRow {
			w.prefix = name + "!"
		}
		perRow = true
		return t.writeRows(w)
	})
	if err != nil || perRow && b.text.Len() == 0 && b.warnings == nil {
		return err
	}
	return out.result(b.item(nil))
}

// withListsInCells keeps the lines of a cell apart, where its row is to be one line.
func (t table) withListsInCells() table {
	rows := t.Rows
	t.Rows = func(yield func(tabular.Row) bool) {
		for row := range rows {
			for i, text := range row.Cells {
				if strings.Contains(text, "\n") {
					var lines cell
					lines.paragraph(text)
					row.Cells[i] = lines.String()
				}
			}
			if !yield(row) {
				return
			}
		}
	}
	return t
}

func sheetRow(sheet string) func(int) string {
	return func(row int) string { return fmt.Sprintf("sheet %q, row %d", sheet, row) }
}

// workbook reads cells as Excel shows them, but with dates in ISO form.
type workbook struct {
	known func(header []string) bool
	// idField names a column that is never filled from a merged cell under a known header, since ids must differ.
	idField string
	warn    func(string)
}

// each hands each sheet that is not empty to use.
func (w workbook) each(ctx context.Context, data *io.SectionReader, use func(name string, t table) error) error {
	a, err := openArchive(ctx, data)
	if err != nil {
		return err
	}
	// The library unpacks every part.
	var size uint64
	for _, part := range a.parts {
		size += min(part.UncompressedSize64, maxUnpacked+1)
	}
	if size > a.left.bytes {
		return a.left.spend(size)
	}
	surveyor, err := newSurveyor(a)
	if err != nil {
		return err
	}
	book, err := guarded(func() (*excelize.File, error) {
		return excelize.OpenReader(data, excelize.Options{UnzipSizeLimit: maxUnpacked})
	})
	if err != nil {
		return err
	}
	defer func() { _ = book.Close() }()
	sheets := book.GetSheetList()
	if len(sheets) == 0 {
		return errDamaged(errors.New("it holds no sheet"))
	}
	if err := setFormats(book); err != nil {
		return errDamaged(err)
	}
	for _, name := range sheets {
		s := sheetRows{workbook: w, book: book, name: name}
		if s.survey, err = surveyor.survey(name); err != nil {
			return fmt.Errorf("sheet %q: %w", name, err)
		}
		if s.uncalculated > 0 {
			w.warn(fmt.Sprintf("sheet %q: formulas have no saved result (%d, from %s on), and were read as blank; "+
				"open the file in Excel or LibreOffice and save it", name, s.uncalculated, s.firstUncalculated))
		}
		if err := tabular.With(s.all, w.known, func(t tabular.Table) error { return use(name, table{t}) }); err != nil {
			return err
		}
		if s.err != nil {
			return fmt.Errorf("sheet %q: %w", name, s.err)
		}
	}
	return nil
}

var cellCleaner = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", " ")

type sheetRows struct {
	workbook
	survey
	book *excelize.File
	name string
	err  error // what ended the rows early
}

func (s *sheetRows) all(yield func(tabular.Row) bool) {
	_, s.err = guarded(func() (struct{}, error) {
		rows, err := s.book.Rows(s.name)
		if err != nil {
			return struct{}{}, err
		}
		defer func() { _ = rows.Close() }()
		merged, headed := mergedCells{waiting: s.merges, unfilled: -1}, false
		for line := 1; line <= excelize.TotalRows && rows.Next(); line++ {
			cells, err := rows.Columns()
			if err != nil {
				return struct{}{}, err
			}
			for i, cell := range cells {
				cells[i] = cellCleaner.Replace(strings.ToValidUTF8(s.text(line, i, cell), "\uFFFD"))
			}
			if cells = merged.fill(line, tabular.Trim(cells)); len(cells) == 0 {
				continue
			}
			if !headed && s.known(cells) {
				isID := func(name string) bool { return s.idField != "" && sameName(name, s.idField) }
				merged.unfilled, headed = slices.IndexFunc(cells, isID), true
			}
			if !yield(tabular.Row{Line: line, Cells: cells}) {
				break
			}
		}
		return struct{}{}, rows.Error()
	})
}

// mergedCells repeats a merged cell in each of its rows.
type mergedCells struct {
	waiting  []merge // in order of their first row
	open     map[int]merge
	unfilled int // a column
}

func (m *mergedCells) fill(line int, cells []string) []string {
	for ; len(m.waiting) > 0 && m.waiting[0].top <= line; m.waiting = m.waiting[1:] {
		if next := m.waiting[0]; next.top == line && next.column < len(cells) && next.column != m.unfilled {
			if m.open == nil {
				m.open = map[int]merge{}
			}
			next.text = cells[next.column]
			m.open[next.column] = next
		}
	}
	if len(cells) == 0 {
		return nil // a row with nothing of its own only makes the one above taller
	}
	for column, open := range m.open {
		if open.bottom < line {
			delete(m.open, column)
			continue
		}
		cells = append(cells, make([]string, max(0, column+1-len(cells)))...)
		cells[column] = open.text
	}
	return tabular.Trim(cells)
}

// guarded reports a library's error or panic as damage, so that one bad file does not end a run.
func guarded[T any](parse func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil {
			err = errDamaged(err)
		}
	}()
	return parse()
}
