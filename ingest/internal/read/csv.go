package read

import (
	"bufio"
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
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
		if perRow = t.named; perRow {
			return t.writeRows(w)
		}
		return t.writeWhole(&b, w)
	})
	if err != nil || perRow {
		return err
	}
	return out.result(b.item(nil))
}

// separatorLine is Excel's way to name a file's separator.
var separatorLine = regexp.MustCompile(`^"?sep=([,;|\t])"?[,;]*\n`)

// withDelimited hands the table in a CSV or TSV file to use.
func withDelimited(f syntax, in io.Reader, known func([]string) bool, use func(table) error) error {
	buffered := bufio.NewReaderSize(in, 64<<10)
	head, _ := buffered.Peek(buffered.Size()) // a decoder repeats its error
	d := delimitedRows{in: buffered}
	if match := separatorLine.FindSubmatch(head); match != nil {
		d.separator, d.skip = rune(match[1][0]), 1
	} else {
		d.separator = findSeparator(f, head, known)
	}
	err := withTable(d.all, known, func(t table) error {
		if t.header.err != nil {
			return fmt.Errorf("line %d: %w", t.header.line, t.header.err)
		}
		return use(t)
	})
	if err != nil {
		return err
	}
	return d.err
}

// findSeparator picks the separator that gives a known header, or else the most rows as wide as their header.
// Spreadsheets write semicolons to .csv files in much of the world.
func findSeparator(f syntax, head []byte, known func([]string) bool) rune {
	candidates := ",;\t|"
	if f == tsvFile {
		candidates = "\t,;"
	}
	best, bestScore := rune(candidates[0]), 0
	for _, separator := range candidates {
		score := 0
		d := delimitedRows{in: bytes.NewReader(head), separator: separator}
		_ = withTable(d.all, known, func(t table) error {
			if t.named {
				score = len(head) + t.header.width
				return nil
			}
			if t.header.width > 1 {
				score = 1
			}
			for row := range t.rows {
				if row.width == t.header.width && row.width > 1 {
					score++
				}
			}
			return nil
		})
		if score > bestScore {
			best, bestScore = separator, score
		}
	}
	return best
}

// delimitedRows parses strictly, since lenient quoting joins rows silently. It keeps the source of the present row,
// to bound it and to give stray quotes a second reading.
type delimitedRows struct {
	in        io.Reader
	separator rune
	skip      int // lines before the table
	source    bytes.Buffer
	err       error // what ended the rows early
}

func (d *delimitedRows) Read(p []byte) (int, error) {
	if d.source.Len() > maxRow {
		return 0, errRowTooLong
	}
	n, err := d.in.Read(p)
	d.source.Write(p[:n])
	return n, err
}

func (d *delimitedRows) parser(in io.Reader) *csv.Reader {
	parser := csv.NewReader(in)
	parser.Comma, parser.FieldsPerRecord, parser.TrimLeadingSpace = d.separator, -1, d.separator != '\t'
	return parser
}

func (d *delimitedRows) all(yield func(tableRow) bool) {
	parser := d.parser(d)
	emit := func(line int, cells []string, err error) bool {
		row := tableRow{line: line, cells: trimRow(cells), width: len(cells), err: err}
		if row.width > maxColumns {
			row = tableRow{line: line, err: errTooWide}
		}
		return line <= d.skip || row.err == nil && len(row.cells) == 0 || yield(row)
	}
	for offset, next := int64(0), 1; ; {
		cells, err := parser.Read()
		source := d.source.Next(int(parser.InputOffset() - offset))
		offset = parser.InputOffset()
		trimmed := bytes.TrimLeft(source, "\n")
		line := next + len(source) - len(trimmed)
		next += bytes.Count(source, []byte("\n"))

		_, badQuote := errors.AsType[*csv.ParseError](err)
		switch {
		case errors.Is(err, io.EOF):
			return
		case errors.Is(err, errRowTooLong):
			d.err = fmt.Errorf("line %d: %w; is a quote left open?", line, err)
			return
		case err != nil && !badQuote:
			d.err = err
			return
		case !badQuote:
			if !emit(line, cells, nil) {
				return
			}
			continue
		}
		// An open quote takes in the lines after it, so each is read again by itself.
		for text := range strings.Lines(string(trimmed)) {
			if cells, err := d.lenient(strings.TrimSuffix(text, "\n")); !emit(line, cells, err) {
				return
			}
			line++
		}
	}
}

// lenient reads one line whose quotes may be plain characters: anywhere in TSV, and inside a bare cell in CSV.
func (d *delimitedRows) lenient(line string) ([]string, error) {
	parser := d.parser(strings.NewReader(line))
	cells, err := parser.Read()
	switch {
	case err == nil || errors.Is(err, io.EOF):
		return cells, nil
	case d.separator == '\t':
		return strings.Split(line, "\t"), nil
	case errors.Is(err, csv.ErrBareQuote):
		parser = d.parser(strings.NewReader(line))
		parser.LazyQuotes = true
		return parser.Read()
	}
	return nil, errors.New(`a quoted cell is not closed properly; write a quote inside one as ""`)
}
