package ocr

import (
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/relata/relata/ingest/internal/read/layout"
)

// LowConfidence is the confidence, of 100, below which a page is likely to have wrong words.
const LowConfidence = 75

// Page is what Tesseract found, in pixels.
type Page struct {
	width, height float64
	lines         []line
	rules         []layout.Rect
}

type line struct {
	box layout.Rect
	// The baseline starts offset below the bottom of the box, and falls by slope.
	slope, offset float64
	// size reaches from ascender to descender, and body is the height of an x.
	size, body, descent float64
	paragraph           int
	turn                uint8
	words               []word
}

type word struct {
	text       string
	box        layout.Rect
	confidence float64
}

// Words returns the number of words.
func (p Page) Words() int {
	n := 0
	for _, l := range p.lines {
		n += len(l.words)
	}
	return n
}

// Confidence is the mean for the page's letters, from 0 to 100.
func (p Page) Confidence() float64 {
	sum, letters := 0.0, 0.0
	for _, l := range p.lines {
		for _, w := range l.words {
			n := float64(utf8.RuneCountInString(w.text))
			sum, letters = sum+n*w.confidence, letters+n
		}
	}
	return sum / max(1, letters)
}

// HasText tells writing from the stray letters that Tesseract sees in a photograph, and from the name in a logo.
func (p Page) HasText() bool {
	const sure, enough = 70, 12 // letters
	letters := 0
	for _, l := range p.lines {
		for _, w := range l.words {
			if n := utf8.RuneCountInString(w.text); w.confidence >= sure && (n > 2 || len(w.text) > 2*n) {
				letters += n
			}
		}
	}
	return letters >= enough && p.Words() >= 3 && (p.Confidence() > 50 || letters > 10*enough)
}

// parse reads hOCR, in which the class of an element says what it is, and its title where.
func parse(hocr io.Reader) (Page, error) {
	var p Page
	paragraphs := 0
	decoder := xml.NewDecoder(hocr)
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && p.width > 0 && p.height > 0 {
			return p, nil
		} else if errors.Is(err, io.EOF) {
			return Page{}, errors.New("no page in the result")
		} else if err != nil {
			return Page{}, err
		}
		element, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		t := title(attribute(element, "title"))
		switch attribute(element, "class") {
		case "ocr_page":
			p.width, p.height = t.box().Width(), t.box().Height()
		case "ocr_par":
			paragraphs++
		case "ocr_separator":
			p.rules = append(p.rules, t.box())
		case "ocr_line", "ocr_header", "ocr_caption", "ocr_textfloat":
			p.lines = append(p.lines, line{
				box: t.box(), slope: t.number("baseline", 0), offset: t.number("baseline", 1),
				size: t.number("x_size", 0), descent: t.number("x_descenders", 0), paragraph: paragraphs,
				body: t.number("x_size", 0) - t.number("x_descenders", 0) - t.number("x_ascenders", 0),
				turn: uint8(4-int(t.number("textangle", 0))/90) % 4,
			})
		case "ocrx_word":
			var text string
			if err := decoder.DecodeElement(&text, &element); err != nil {
				return Page{}, err
			}
			if text = strings.Trim(text, " \n\u200e\u200f"); text != "" && len(p.lines) > 0 {
				l := &p.lines[len(p.lines)-1]
				l.words = append(l.words, word{text, t.box(), t.number("x_wconf", 0)})
			}
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// title is properties such as "bbox 0 0 9 9; x_wconf 96".
type title string

// number returns value i of a property, or 0.
func (t title) number(name string, i int) float64 {
	for property := range strings.SplitSeq(string(t), ";") {
		if fields := strings.Fields(property); len(fields) > i+1 && fields[0] == name {
			n, _ := strconv.ParseFloat(fields[i+1], 64)
			return n
		}
	}
	return 0
}

func (t title) box() layout.Rect {
	return layout.Rect{
		Left: t.number("bbox", 0), Top: t.number("bbox", 1), Right: t.number("bbox", 2), Bottom: t.number("bbox", 3),
	}
}
