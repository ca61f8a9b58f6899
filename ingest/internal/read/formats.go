package read

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
)

// format is a kind of file and its parser.
type format struct {
	// names holds its extensions and media types, between spaces.
	names string
	// version must change whenever the parser may give other text or layout for the same bytes. Files that another
	// version read are then parsed again.
	version string
	// One of the two is set: text takes UTF-8 from start to end, and binary takes bytes in any order.
	text   textParser
	binary binaryParser
	// streamed is set if the parser holds one row or message at a time, so that the file may be of any size.
	streamed bool
}

type (
	textParser   func(ctx context.Context, in io.Reader, out sink[Item]) error
	binaryParser func(ctx context.Context, data *io.SectionReader, out sink[Item]) error
)

const (
	officeType = "application/vnd.openxmlformats-officedocument."
	slidesType = officeType + "presentationml.presentation"
)

// builtIn lists the formats.
func (r *Reader) builtIn() []format {
	return []format{
		{names: ".txt .text .rst", version: "1", text: wholeText(readPlain)},
		{names: ".md .markdown .mdx text/markdown", version: "1", text: wholeText(readMarkdown)},
		{names: ".html .htm text/html", version: "2", text: wholeText(readHTML)},
		{names: ".xhtml application/xhtml+xml", version: "2", text: wholeText(readXHTML)},
		{names: ".json application/json", version: "1", text: r.jsonDocuments(jsonFile)},
		{names: ".jsonl .ndjson " + jsonLinesTypes, version: "1", text: r.jsonDocuments(jsonLines), streamed: true},
		{names: ".csv text/csv", version: "1", text: r.delimited(csvFile), streamed: true},
		{names: ".tsv .tab text/tab-separated-values", version: "1", text: r.delimited(tsvFile), streamed: true},
		{names: ".docx " + officeType + "wordprocessingml.document", version: "2", binary: oneItem(r.readDOCX)},
		{names: ".xlsx .xlsm " + officeType + "spreadsheetml.sheet", version: "2", binary: r.workbook},
		{names: ".pptx .pptm .ppsx " + slidesType, version: "1", binary: oneItem(readPPTX)},
		{names: ".odt application/vnd.oasis.opendocument.text", version: "1", binary: oneItem(readODT)},
		{names: ".epub application/epub+zip", version: "1", binary: oneItem(readEPUB)},
		{names: ".mht .mhtml", version: "1", binary: oneItem(r.readMHT)},
		{names: ".eml message/rfc822", version: "1", binary: r.readEML},
		{names: ".mbox application/mbox", version: "1", binary: r.readMbox, streamed: true},

		{names: ".pdf application/pdf", version: "2", binary: oneItem(r.readPDF)},
		{names: pictureNames, version: "1", binary: oneItem(r.readPicture)},
	}
}

const jsonLinesTypes = "application/x-ndjson application/jsonl"

// syntax tells apart the formats that share a parser.
type syntax int

const (
	csvFile syntax = iota + 1
	tsvFile
	jsonFile
	jsonLines
)

// wholeText adapts a parser that makes one document of a text.
func wholeText(parse func(text string) (Item, error)) textParser {
	return func(_ context.Context, in io.Reader, out sink[Item]) error {
		text, err := readText(in)
		if err != nil {
			return err
		}
		return out.result(parse(text))
	}
}

// oneItem adapts a parser that makes one document of a binary file.
func oneItem(parse func(context.Context, *io.SectionReader) (Item, error)) binaryParser {
	return func(ctx context.Context, data *io.SectionReader, out sink[Item]) error {
		item, err := parse(ctx, data)
		if len(item.Boxes) > 0 {
			item.Original = data
		}
		return out.result(item, err)
	}
}

func readPlain(text string) (Item, error) { return Item{Document: graph.Document{Text: text}}, nil }

func (f *format) has(name string) bool { return slices.Contains(strings.Fields(f.names), name) }

// listFormats puts the converters over the built-in formats.
func (r *Reader) listFormats() error {
	formats := r.builtIn()
	converted, err := r.converted(indexFormats(formats))
	if err != nil {
		return err
	}
	formats = append(formats, converted...)
	var versions []string
	for _, f := range formats {
		versions = append(versions, f.names, f.version)
	}
	r.formats = indexFormats(formats)
	// Any parser may read a mail's attachments.
	for _, name := range []string{"message/rfc822", "application/mbox"} {
		r.formats[name].version += "-" + digest.Of(versions...).String()
	}
	return nil
}

func indexFormats(formats []format) map[string]*format {
	index := map[string]*format{}
	for i, f := range formats {
		for name := range strings.FieldsSeq(f.names) {
			index[name] = &formats[i]
		}
	}
	return index
}

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

// formatOf returns the format of a file of this name, or nil.
func (r *Reader) formatOf(name string) *format { return r.formats[extension(name)] }

// Supported reports whether a file of this name has a reader.
func (r *Reader) Supported(name string) bool { return r.formatOf(name) != nil }

// Version returns that of the parser of a file of this name. The first is "1".
func (r *Reader) Version(name string) string {
	if f := r.formatOf(name); f != nil {
		return f.version
	}
	return ""
}

func errUnsupported(kind string) error {
	return fmt.Errorf("%w (%s); save it as text (.txt), HTML, PDF, DOCX or XLSX, or set a converter for it",
		ErrUnsupported, kind)
}

func errExtension(name string) error {
	if ext := filepath.Ext(name); ext != "" {
		return errUnsupported(ext)
	}
	return errUnsupported("no extension")
}
