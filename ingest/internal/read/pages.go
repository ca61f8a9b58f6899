package read

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest/internal/read/layout"
	"github.com/relata/relata/ingest/internal/read/ocr"
	"github.com/relata/relata/internal/boxes"
	"github.com/relata/relata/internal/hint"
)

// maxScans is how far into a file OCR goes.
const maxScans = 2000

var errTooManyScans = fmt.Errorf("OCR stops at the limit of %d pages; split the file", maxScans)

// pageState is what is known of a page of a PDF or a picture file.
type pageState struct {
	layout.Page
	sheet    layout.Sheet
	warnings []string
	// lacks says why the page needs OCR, and failure why that gave no result.
	lacks   string
	failure error
	// garbled says that OCR is to replace the text that it has, and not add to it.
	garbled bool
	// recognised says that it has words from OCR, and unread that it has none although it needs them.
	recognised, unread bool
}

// pages gathers the pages of a document, which are read and recognised side by side.
type pages struct {
	ctx    context.Context
	cancel context.CancelFunc
	ocr    *ocr.Engine
	group  errgroup.Group
	all    []*pageState
	// taken counts the pages that have been handed to a reader.
	taken, glyphs atomic.Int64
}

func (r *Reader) newPages(ctx context.Context, count int) *pages {
	p := &pages{ocr: r.ocr, all: make([]*pageState, count)}
	p.ctx, p.cancel = context.WithCancel(ctx)
	p.group.SetLimit(r.ocr.Pages())
	return p
}

func (p *pages) stop() {
	p.cancel()
	_ = p.group.Wait()
}

func (p *pages) add(index int, next pageState) error {
	if p.glyphs.Add(int64(len(next.Glyphs))) > maxText {
		return errTooLong
	}
	p.all[index] = &next
	next.prepare(index + 1)
	return nil
}

func (p *pageState) prepare(number int) {
	p.sheet = layout.Prepare(number, p.Page)
	p.Page = layout.Page{Width: p.Width, Height: p.Height}
}

// addScan has a page recognised.
func (p *pages) addScan(index int, next pageState, draw func() (ocr.Picture, error)) {
	p.all[index] = &next
	var picture ocr.Picture
	err := p.ocr.Futile()
	if index >= maxScans {
		err = errTooManyScans
	} else if err == nil {
		picture, err = draw()
	}
	p.group.Go(func() error {
		var found ocr.Page
		if err == nil {
			found, err = p.ocr.Read(p.ctx, picture)
		}
		next.take(found, err)
		next.prepare(index + 1)
		return nil
	})
}

// take adds what OCR found to the text that the page has already, which is exact and so stays.
func (p *pageState) take(found ocr.Page, err error) {
	const blank = 10 // words; a few are seen in any photograph
	if err != nil || !found.HasText() {
		p.failure, p.unread = err, true
		switch {
		case err != nil:
			p.warnings = append(p.warnings, fmt.Sprintf("not read: %s; %v", p.lacks, err))
		case len(p.Glyphs) == 0 || p.garbled || found.Words() > blank:
			p.warnings = append(p.warnings, fmt.Sprintf("not read: %s, and OCR found no text in it", p.lacks)+
				hint.Of("is ocr_language right?"))
		default:
			p.unread = false
		}
		return
	}
	if p.garbled {
		p.Glyphs = nil
	}
	scan := found.Layout(p.Width)
	scan.Glyphs = slices.DeleteFunc(scan.Glyphs, func(word layout.Glyph) bool {
		return slices.ContainsFunc(p.Glyphs, func(g layout.Glyph) bool {
			return g.Box.Holds((word.Box.Left+word.Box.Right)/2, (word.Box.Top+word.Box.Bottom)/2)
		})
	})
	if len(p.Glyphs) > 0 && len(scan.Glyphs) < blank {
		return // a photograph with its caption
	}
	scan.Glyphs = append(scan.Glyphs, p.Glyphs...)
	p.Page, p.recognised = scan, true
	if found.Confidence() < ocr.LowConfidence {
		p.warnings = append(p.warnings, "OCR is unsure of its words; scan it again at 300 dpi"+hint.Of("or check ocr_language"))
	}
}

// ErrNoText marks a file of pictures in which OCR found nothing to read.
var ErrNoText = hint.Add(errors.New("OCR found no text in it"), "if it has some, set ocr_language to its language")

// errUnread marks a file of which no page could be read.
type errUnread struct{ error }

func (e errUnread) Unwrap() error { return e.error }

// item waits for the scans, and makes the document.
func (p *pages) item(metadata map[string]string) (Item, error) {
	if _ = p.group.Wait(); p.ctx.Err() != nil {
		return Item{}, p.ctx.Err()
	}
	var sheets []layout.Sheet
	var unread, recognised []string
	var cause error
	retry := false
	for i, page := range p.all {
		sheets = append(sheets, page.sheet)
		if page.unread {
			unread = append(unread, strconv.Itoa(i+1))
			cause = cmp.Or(cause, fmt.Errorf("%s; %w", page.lacks, cmp.Or(page.failure, ErrNoText)))
		}
		if page.recognised {
			recognised = append(recognised, strconv.Itoa(i+1))
		}
		retry = retry || page.failure != nil && !errors.Is(page.failure, ocr.ErrTooLarge) &&
			!errors.Is(page.failure, errTooManyScans)
	}
	if cause != nil && recognised == nil && layout.OnlyMargins(sheets) {
		return Item{}, errUnread{cause}
	}
	w := pageWriter{pages: p.all}
	w.blocks(layout.Read(sheets, superscript))
	metadata = withField(metadata, "unread_pages", strings.Join(unread, ", "))
	item, err := w.item(withField(metadata, graph.OCRPages, strings.Join(recognised, ", ")))
	item.Document.Pages, item.Boxes, item.Warnings, item.Retry = w.starts(), boxes.Encode(w.words), p.warnings(), retry
	return item, err
}

// warnings gives each warning for its first few pages, and lists the rest of its pages in one more.
func (p *pages) warnings() []Warning {
	const oneByOne = 5
	var all []Warning
	numbers := map[string][]string{}
	for i, page := range p.all {
		for _, text := range slices.Compact(page.warnings) {
			if numbers[text] = append(numbers[text], strconv.Itoa(i+1)); len(numbers[text]) <= oneByOne {
				all = append(all, Warning{Page: i + 1, Text: text})
			}
		}
	}
	for i, w := range all {
		if rest := numbers[w.Text]; len(rest) > oneByOne && rest[oneByOne-1] == strconv.Itoa(w.Page) {
			all[i].Text += "; the same goes for page " + strings.Join(rest[oneByOne:], ", ")
		}
	}
	return all
}

const pictureNames = ".png .jpg .jpeg .tif .tiff image/png image/jpeg image/tiff"

// readPicture reads a PNG, JPEG or TIFF file. One that gives no text counts as unsupported, since folders of documents
// also hold logos and photographs.
func (r *Reader) readPicture(ctx context.Context, data *io.SectionReader) (Item, error) {
	if data.Size() > maxFile {
		return Item{}, fmt.Errorf("%w: %w", ErrUnsupported, errTooLarge)
	}
	file, err := ocr.Open(data, maxPages)
	if errors.Is(err, ocr.ErrNotPicture) {
		return Item{}, fmt.Errorf("%w: %w", ErrUnsupported, err)
	} else if err != nil {
		return Item{}, err
	}
	defer func() { _ = file.Close() }()
	pages := r.newPages(ctx, len(file.Pixels))
	defer pages.stop()
	for i := range file.Pixels {
		pages.addScan(i, pageState{lacks: "it is a picture"}, func() (ocr.Picture, error) { return file.Page(i) })
	}
	item, err := pages.item(nil)
	if _, unread := errors.AsType[errUnread](err); unread {
		err = fmt.Errorf("%w: %w", ErrUnsupported, err)
	}
	return item, err
}
