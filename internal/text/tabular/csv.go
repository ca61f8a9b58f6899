package tabular

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// separatorLine is Excel's way to name a file's separator.
var separatorLine = regexp.MustCompile(`^"?sep=([,;|\t])"?[,;]*\n`)

// WithDelimited hands the table in a CSV or TSV file to use. Tabs says that the file's name promises tabs.
func WithDelimited(in io.Reader, tabs bool, known func([]string) bool, use func(Table) error) error {
	buffered := bufio.NewReaderSize(in, 64<<10)
	head, _ := buffered.Peek(buffered.Size()) // a decoder repeats its error
	d := delimitedRows{in: buffered}
	if match := separatorLine.FindSubmatch(head); match != nil {
		d.separator, d.skip = rune(match[1][0]), 1
	} else {
		d.separator = findSeparator(tabs, head, known)
	}
	err := With(d.all, known, func(t Table) error {
		if t.Header.Err != nil {
			return fmt.Errorf("line %d: %w", t.Header.Line, t.Header.Err)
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
func findSeparator(tabs bool, head []byte, known func([]string) bool) rune {
	candidates := ",;\t|"
	if tabs {
		candidates = "\t,;"
	}
	best, bestScore := rune(candidates[0]), 0
	for _, separator := range candidates {
		score := 0
		d := delimitedRows{in: bytes.NewReader(head), separator: separator}
		_ = With(d.all, known, func(t Table) error {
			if t.Named {
				score = len(head) + t.Header.Width
				return nil
			}
			if t.Header.Width > 1 {
				score = 1
			}
			for row := range t.Rows {
				if row.Width == t.Header.Width && row.Width > 1 {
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
	if d.source.Len() > MaxRow {
		return 0, ErrRowTooLong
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

func (d *delimitedRows) all(yield func(Row) bool) {
	parser := d.parser(d)
	emit := func(line int, cells []string, err error) bool {
		row := Row{Line: line, Cells: Trim(cells), Width: len(cells), Err: err}
		if row.Width > MaxColumns {
			row = Row{Line: line, Err: ErrTooWide}
		}
		return line <= d.skip || row.Err == nil && len(row.Cells) == 0 || yield(row)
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
		case errors.Is(err, ErrRowTooLong):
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
