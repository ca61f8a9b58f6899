package read

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/relata/relata/internal/text/tabular"
)

// workbook makes a document of each row of the sheets with a text column, and one document of all other sheets.
func (r *Reader) workbook(_ context.Context, data *io.SectionReader, out sink[Item]) error {
	var b builder
	perRow := false
	err := withSheets(data, r.options.hasTextColumn, func(name string, t table) error {
		w := r.newRowWriter(out, sheetRow(name))
		if !t.Named {
			b.heading(1, name)
			return t.writeWhole(&b, w)
		}
		if perRow {
			w.prefix = name + "!"
		}
		perRow = true
		return t.writeRows(w)
	})
	if err != nil || perRow && b.text.Len() == 0 {
		return err
	}
	return out.result(b.item(nil))
}

func sheetRow(sheet string) func(int) string {
	return func(row int) string { return fmt.Sprintf("sheet %q, row %d", sheet, row) }
}

// withSheets hands each sheet that is not empty to use. Cells read as Excel shows them.
func withSheets(data *io.SectionReader, known func([]string) bool, use func(name string, t table) error) error {
	if _, err := openOffice(data, func(string) bool { return true }); err != nil {
		return err
	}
	// Excel shows its short dates by the viewer's locale. The library's default, 01-02-06, is ambiguous.
	options := excelize.Options{UnzipSizeLimit: maxUnpacked, ShortDatePattern: "yyyy-mm-dd"}
	book, err := guarded(func() (*excelize.File, error) { return excelize.OpenReader(data, options) })
	if err != nil {
		return err
	}
	defer func() { _ = book.Close() }()
	sheets := book.GetSheetList()
	if len(sheets) == 0 {
		return errDamaged(errors.New("it holds no sheet"))
	}
	for _, name := range sheets {
		s := sheetRows{book: book, name: name}
		if err := tabular.With(s.all, known, func(t tabular.Table) error { return use(name, table{t}) }); err != nil {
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
		for line := 1; line <= excelize.TotalRows && rows.Next(); line++ {
			cells, err := rows.Columns()
			if err != nil {
				return struct{}{}, err
			}
			for i, cell := range cells {
				cells[i] = cellCleaner.Replace(cell)
			}
			if cells = tabular.Trim(cells); len(cells) > 0 && !yield(tabular.Row{Line: line, Cells: cells}) {
				break
			}
		}
		return struct{}{}, rows.Error()
	})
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
