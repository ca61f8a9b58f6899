package read

import (
	"archive/zip"
	"bufio"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/relata/relata/internal/text/tabular"
)

// readDOCX reads the body in reading order with tracked changes accepted, and then the footnotes and endnotes.
func readDOCX(_ context.Context, data *io.SectionReader) (Item, error) {
	archive, err := openOffice(data, func(part string) bool { return !strings.Contains(part, "media/") })
	if err != nil {
		return Item{}, err
	}
	body, d := "word/document.xml", docx{levels: map[string]int{}}
	err = walkXML(archive, "_rels/.rels", func(token xml.Token) {
		if e, ok := token.(xml.StartElement); ok && strings.HasSuffix(xmlAttribute(e, "Type"), "/officeDocument") {
			body = strings.TrimPrefix(xmlAttribute(e, "Target"), "/")
		}
	})
	if err != nil {
		return Item{}, err
	}
	if _, err := fs.Stat(archive, body); err != nil || !strings.HasPrefix(body, "word/") {
		return Item{}, errDamaged(errors.New("it holds no Word document"))
	}
	dir := path.Dir(body)
	err = cmp.Or(
		walkXML(archive, dir+"/styles.xml", d.styleToken),
		walkXML(archive, body, d.token),
		walkXML(archive, dir+"/footnotes.xml", d.token),
		walkXML(archive, dir+"/endnotes.xml", d.token),
	)
	switch {
	case err != nil:
		return Item{}, err
	case d.size > maxText:
		return Item{}, errTooLong
	case d.text.Len() == 0 && d.pictures:
		return Item{}, errors.New("holds pictures but no text; export it as PDF and run OCR on that, " + ocrRoute)
	}
	return d.item(nil)
}

// walkXML visits the tokens of a part, if the archive has it.
func walkXML(archive *zip.Reader, name string, visit func(xml.Token)) error {
	part, err := archive.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return errDamaged(err)
	}
	defer func() { _ = part.Close() }()
	// The limit is set anew for each token, which the decoder holds whole.
	limited := &io.LimitedReader{R: part}
	decoder := xml.NewDecoder(bufio.NewReader(limited))
	for depth := 0; ; {
		limited.N = maxText
		token, err := decoder.Token()
		switch token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
		switch {
		case limited.N == 0:
			return errTooLong
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return errDamaged(err)
		case depth > maxDepth:
			return errTooDeep
		}
		visit(token)
	}
}

func xmlAttribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// docx writes WordprocessingML as text.
type docx struct {
	builder
	levels map[string]int // of the heading styles, by id
	style  string         // the style being defined

	paragraphs []*docxParagraph // open ones: a text box puts one inside another
	tables     []*docxTable
	skipped    int // depth inside an element that is not read
	inText     bool
	pictures   bool
	size       int // of all text met
}

type docxParagraph struct {
	text   strings.Builder
	level  int
	listed bool
}

type docxTable struct {
	above, row []string
	cell       []string // paragraphs
	span       int
	merged     bool // with the cell above
}

// styleToken notes heading styles. Their ids are translated, but their names are not.
func (d *docx) styleToken(token xml.Token) {
	e, ok := token.(xml.StartElement)
	if !ok {
		return
	}
	switch value := xmlAttribute(e, "val"); e.Name.Local {
	case "style":
		d.style = xmlAttribute(e, "styleId")
	case "name":
		d.levels[d.style] = styleLevel(value)
	case "outlineLvl":
		d.levels[d.style] = outlineLevel(value)
	}
}

// styleLevel puts the title above the headings.
func styleLevel(name string) int {
	name = strings.ToLower(strings.ReplaceAll(name, " ", ""))
	if number, ok := strings.CutPrefix(name, "heading"); ok && len(number) == 1 && "1" <= number && number <= "9" {
		return int(number[0]-'0') + 1
	}
	if name == "title" {
		return 1
	}
	return 0
}

// outlineLevel reads a level that counts from 0, where 9 is body text.
func outlineLevel(value string) int {
	if level, err := strconv.Atoi(value); err == nil && 0 <= level && level < 9 {
		return level + 2
	}
	return 0
}

func (d *docx) token(token xml.Token) {
	switch token := token.(type) {
	case xml.StartElement:
		if d.skipped > 0 {
			d.skipped++
		} else {
			d.start(token)
		}
	case xml.EndElement:
		if d.skipped > 0 {
			d.skipped--
		} else {
			d.end(token.Name.Local)
		}
	case xml.CharData:
		if d.inText && d.skipped == 0 {
			d.add(string(token))
		}
	}
}

func (d *docx) add(text string) {
	if d.size += len(text); len(d.paragraphs) > 0 && d.size <= maxText {
		last(d.paragraphs).text.WriteString(text)
	}
}

// last returns the innermost open element, or one to be thrown away if there is none.
func last[T any](stack []*T) *T {
	if len(stack) == 0 {
		return new(T)
	}
	return stack[len(stack)-1]
}

func (d *docx) start(e xml.StartElement) {
	switch value := xmlAttribute(e, "val"); e.Name.Local {
	case "del", "moveFrom", "pPrChange", "tcPrChange", "Fallback", "tabs", "rt": // a fallback repeats a text box
		d.skipped = 1
	case "p":
		d.paragraphs = append(d.paragraphs, &docxParagraph{})
	case "pStyle":
		last(d.paragraphs).level = cmp.Or(d.levels[value], styleLevel(value))
	case "outlineLvl":
		last(d.paragraphs).level = outlineLevel(value)
	case "numId":
		last(d.paragraphs).listed = value != "0"
	case "t":
		d.inText = true
	case "tab", "ptab":
		d.add(" ")
	case "br", "cr":
		d.add("\n")
	case "noBreakHyphen":
		d.add("-")
	case "drawing", "pict":
		d.pictures = true
	case "tbl":
		d.tables = append(d.tables, &docxTable{})
	case "gridSpan":
		last(d.tables).span, _ = strconv.Atoi(value)
	case "gridBefore":
		count, _ := strconv.Atoi(value)
		last(d.tables).row = make([]string, min(max(count, 0), maxSpan))
	case "vMerge":
		last(d.tables).merged = value != "restart"
	}
}

func (d *docx) end(name string) {
	switch t := last(d.tables); name {
	case "t":
		d.inText = false
	case "p":
		p := last(d.paragraphs)
		d.paragraphs = d.paragraphs[:len(d.paragraphs)-1]
		switch text := p.text.String(); {
		case isBlank(text):
		case len(d.tables) > 0:
			t.cell = append(t.cell, text)
		case p.level > 0:
			d.heading(p.level, text)
		case p.listed:
			d.paragraph("- " + text)
		default:
			d.paragraph(text)
		}
	case "tc":
		text := strings.Join(t.cell, "\n")
		if t.merged && text == "" && len(t.row) < len(t.above) {
			text = t.above[len(t.row)] // so that the row can be read alone
			d.size += len(text)
		}
		blanks := min(max(t.span, 1), maxSpan) - 1
		if d.size += 1 + blanks; d.size <= maxText {
			t.row = append(append(t.row, text), make([]string, blanks)...)
		}
		t.cell, t.span, t.merged = nil, 0, false
	case "tr":
		if len(d.tables) > 1 {
			outer := d.tables[len(d.tables)-2]
			outer.cell = append(outer.cell, strings.Join(tabular.Trim(t.row), ", ")+";")
		} else {
			d.row(t.row)
		}
		t.above, t.row = t.row, nil
	case "tbl":
		if d.tables = d.tables[:len(d.tables)-1]; len(d.tables) == 0 {
			d.endTable()
		}
	}
}
