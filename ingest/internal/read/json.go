package read

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/relata/relata/internal/text/tabular"
)

// jsonDocuments makes a document of each object.
func (r *Reader) jsonDocuments(f syntax) textParser {
	return func(_ context.Context, in io.Reader, out sink[Item]) error { return r.readJSON(f, in, out) }
}

func (r *Reader) readJSON(f syntax, in io.Reader, out sink[Item]) error {
	w := r.newRowWriter(out, lineNumber)
	hasText := func(rec record) bool { return slices.ContainsFunc(rec.names(), r.options.isTextField) }
	// While no row has a text field, the fault may be the file's. It then gets one error instead of one a row.
	var textless []int
	var errTextless error
	flush := func() error {
		for _, line := range textless {
			if err := w.write(record{line: line, err: errTextless}); err != nil {
				return err
			}
		}
		textless = nil
		return nil
	}
	err := jsonRecords(f, in, hasText, func(rec record, alone bool) error {
		if w.count == 0 && rec.err == nil && !hasText(rec) {
			if textless = append(textless, rec.line); errTextless == nil {
				errTextless = r.options.errNoText(rec.names())
			}
			return nil
		}
		if alone {
			item, err := r.options.item(rec)
			if err != nil {
				return out.badRow(lineNumber(rec.line), err)
			}
			return out(item, nil)
		}
		if err := flush(); err != nil {
			return err
		}
		return w.write(rec)
	})
	if err == nil && len(textless) > 0 {
		return out.badRow(lineNumber(textless[0]), errTextless)
	}
	return err
}

// jsonRecords calls visit for each row of a JSON or JSONL file. The rows of a JSON file are the items of its list, or
// of the list in an object that is not itself a row. Alone is set when the whole JSON file is one object.
func jsonRecords(f syntax, in io.Reader, isRow func(record) bool, visit func(rec record, alone bool) error) error {
	lines := bufio.NewReaderSize(in, 64<<10)
	head, _ := lines.Peek(4096) // a decoder repeats its error
	// Formatted JSON is often saved under the other extension.
	first, _, _ := strings.Cut(strings.TrimSpace(string(head)), "\n")
	first = strings.TrimSpace(first)
	if f == jsonLines && first != "{" && first != "[" && !strings.HasPrefix(first, "[{") {
		return jsonLineRecords(lines, func(rec record) error { return visit(rec, false) })
	}
	text, err := readText(lines)
	if err != nil {
		return err
	}
	return (&jsonText{text: text, line: 1, isRow: isRow, visit: visit}).values(f == jsonFile)
}

func jsonLineRecords(lines *bufio.Reader, visit func(record) error) error {
	var line []byte
	for number := 1; ; number++ {
		line = line[:0]
		err := bufio.ErrBufferFull
		for errors.Is(err, bufio.ErrBufferFull) {
			var part []byte
			if part, err = lines.ReadSlice('\n'); len(line) <= maxRow {
				line = append(line, part...)
			}
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		// Files joined with cat keep their byte order marks.
		if source := bytes.Trim(line, " \t\n\ufeff"); len(source) > 0 {
			rec := record{line: number, err: tabular.ErrRowTooLong}
			if len(line) <= maxRow {
				rec.fields, rec.err = jsonFields(bytes.TrimSuffix(source, []byte(",")))
			}
			if err := visit(rec); err != nil {
				return err
			}
		}
		if err != nil {
			return nil
		}
	}
}

// jsonFields returns the fields of an object, in order of name, with numbers as written.
func jsonFields(source []byte) ([]field, error) {
	var object map[string]json.RawMessage
	err := json.Unmarshal(source, &object)
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("not valid JSON: %w", err)
	} else if object == nil {
		return nil, fmt.Errorf("%.40q is not a JSON object; write each row as {\"field\": \"value\"}", source)
	}
	fields := make([]field, 0, len(object))
	for name, raw := range object {
		f := field{name: name}
		switch raw[0] {
		case '"':
			if err := json.Unmarshal(raw, &f.value); err != nil {
				return nil, err
			}
			f.value = strings.ReplaceAll(f.value, "\x00", " ")
		case 'n':
		default:
			f.value, f.nested = string(raw), raw[0] == '[' || raw[0] == '{'
		}
		fields = append(fields, f)
	}
	slices.SortFunc(fields, func(a, b field) int { return strings.Compare(a.name, b.name) })
	return fields, nil
}

// jsonText finds the rows of a JSON file.
type jsonText struct {
	text  string
	isRow func(record) bool
	visit func(rec record, alone bool) error
	// line is the number of the line at offset counted.
	line, counted int
}

func (j *jsonText) lineAt(offset int) int {
	if offset < j.counted {
		j.line -= strings.Count(j.text[offset:j.counted], "\n")
	} else {
		j.line += strings.Count(j.text[j.counted:offset], "\n")
	}
	j.counted = offset
	return j.line
}

// each calls visit with each value that decoder has left at its present depth, and with the value's offset, given
// that of the decoder's input.
func (j *jsonText) each(decoder *json.Decoder, base int, visit func(raw []byte, offset int) error) error {
	for decoder.More() {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); err != nil {
			return j.errSyntax(base+int(decoder.InputOffset()), err)
		}
		if err := visit(raw, base+int(decoder.InputOffset())-len(raw)); err != nil {
			return err
		}
	}
	return nil
}

// errSyntax finds the line of a fault in the value at offset. A decoder's own offsets leave some bytes out.
func (j *jsonText) errSyntax(offset int, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(j.text[offset:]), new(struct{}))); ok {
		offset, err = offset+max(0, int(syntax.Offset)-1), syntax
	}
	return fmt.Errorf("line %d: not valid JSON: %w", j.lineAt(offset), err)
}

func (j *jsonText) values(mayBeAlone bool) error {
	decoder := json.NewDecoder(strings.NewReader(j.text))
	err := j.each(decoder, 0, func(raw []byte, offset int) error {
		if raw[0] == '[' {
			return j.list(raw, offset)
		}
		rec := j.record(raw, offset)
		alone := len(raw) == len(strings.TrimSpace(j.text))
		if alone && !j.isRow(rec) {
			switch lists := j.rowLists(rec); len(lists) {
			case 0:
			case 1:
				return j.list([]byte(lists[0].value), strings.Index(j.text, lists[0].value))
			default:
				return fmt.Errorf("holds several lists of rows, %s; save each as a file of its own",
					list(record{fields: lists}.names()))
			}
		}
		return j.visit(rec, alone && mayBeAlone)
	})
	if end := int(decoder.InputOffset()); err == nil && !isBlank(j.text[end:]) {
		return j.errSyntax(end, errors.New("a bracket closes nothing"))
	}
	return err
}

// rowLists returns the fields of an object that are lists of rows. Failing that, it returns the first list of
// objects, so that the error names their fields.
func (j *jsonText) rowLists(rec record) []field {
	var lists, others []field
	for _, f := range rec.fields {
		var items []json.RawMessage
		if !f.nested || json.Unmarshal([]byte(f.value), &items) != nil || len(items) == 0 || items[0][0] != '{' {
			continue
		}
		if slices.ContainsFunc(items, func(raw json.RawMessage) bool {
			fields, _ := jsonFields(raw)
			return j.isRow(record{fields: fields})
		}) {
			lists = append(lists, f)
		} else if others == nil {
			others = []field{f}
		}
	}
	if lists == nil {
		return others
	}
	return lists
}

func (j *jsonText) list(raw []byte, offset int) error {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	return j.each(decoder, offset, func(raw []byte, offset int) error { return j.visit(j.record(raw, offset), false) })
}

func (j *jsonText) record(raw []byte, offset int) record {
	fields, err := jsonFields(raw)
	return record{line: j.lineAt(offset), fields: fields, err: err}
}
