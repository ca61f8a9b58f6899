package read

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	ocrRoute = "for example with `ocrmypdf --skip-text in.pdf out.pdf`"
	// pdfMemoryPages is 1 GiB, in WebAssembly's pages of 64 KiB.
	pdfMemoryPages = 1 << 14
)

// pdfEngine runs PDFium as WebAssembly, with no access to files. It starts with the first PDF.
type pdfEngine struct {
	mu   sync.Mutex
	pool pdfium.Pool
}

func (e *pdfEngine) start() (pdfium.Pool, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.pool != nil {
		return e.pool, nil
	}
	runtime := wazero.NewRuntimeConfig().WithMemoryLimitPages(pdfMemoryPages).
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling)
	// Compiling takes seconds. Without a cache folder it is only done more often.
	if dir, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(dir, "relata", "pdfium")); err == nil {
			runtime = runtime.WithCompilationCache(cache)
		}
	}
	pool, err := webassembly.Init(webassembly.Config{
		MaxIdle: 1, MaxTotal: 2, FSConfig: wazero.NewFSConfig(), RuntimeConfig: runtime,
		Stdout: io.Discard, Stderr: io.Discard,
	})
	if err != nil {
		return nil, fmt.Errorf("start the PDF reader: %w", err)
	}
	e.pool = pool
	return pool, nil
}

func (e *pdfEngine) close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	pool := e.pool
	if e.pool = nil; pool == nil {
		return nil
	}
	return pool.Close()
}

func (e *pdfEngine) read(ctx context.Context, data *io.SectionReader) (Item, error) {
	if err := checkPDFEnds(data); err != nil {
		return Item{}, err
	}
	pool, err := e.start()
	if err != nil {
		return Item{}, err
	}
	// Each file gets a fresh instance, so that a broken one cannot harm the next.
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return Item{}, err
	}
	defer func() { _ = instance.Close() }()

	opened, err := instance.OpenDocument(&requests.OpenDocument{FileReader: data, FileReaderSize: data.Size()})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return Item{}, errors.New("locked with a password; save an unlocked copy, for example with " +
			"`qpdf --decrypt --password=PASSWORD in.pdf out.pdf`")
	} else if err != nil {
		return Item{}, errDamaged(err)
	}
	doc := pdfDocument{instance, opened.Document}
	pages, err := doc.pages(ctx)
	if err != nil {
		return Item{}, err
	}
	return pdfItem(pages, doc.metadata())
}

// checkPDFEnds refuses a file that was cut short, of which PDFium might silently read a part.
func checkPDFEnds(data *io.SectionReader) error {
	const reach = 4096
	head, err := io.ReadAll(io.NewSectionReader(data, 0, reach))
	if err != nil {
		return err
	}
	tail, err := io.ReadAll(io.NewSectionReader(data, max(0, data.Size()-reach), reach))
	switch {
	case err != nil:
		return err
	case !bytes.Contains(head, []byte("%PDF-")):
		return errDamaged(errors.New("no PDF header"))
	case bytes.LastIndex(tail, []byte("%%EOF")) <= bytes.LastIndex(tail, []byte("endobj")):
		return errors.New("the PDF is damaged: it is cut short before its end mark; copy or download it again")
	}
	return nil
}

type pdfDocument struct {
	pdfium.Pdfium
	ref references.FPDF_DOCUMENT
}

func (d pdfDocument) metadata() map[string]string {
	var metadata map[string]string
	for _, tag := range []string{"Title", "Author"} {
		if meta, err := d.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: d.ref, Tag: tag}); err == nil {
			metadata = withField(metadata, strings.ToLower(tag), oneLine(meta.Value))
		}
	}
	return metadata
}

func (d pdfDocument) pages(ctx context.Context) ([]pdfPage, error) {
	count, err := d.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: d.ref})
	if err != nil {
		return nil, errDamaged(err)
	}
	if count.PageCount > maxPages {
		return nil, fmt.Errorf("more pages than the limit of %d; split it into smaller files", maxPages)
	}
	var pages []pdfPage
	size := 0
	for index := range count.PageCount {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		page, err := d.page(index)
		if err != nil {
			return nil, fmt.Errorf("page %d: %w", index+1, errDamaged(err))
		}
		for _, line := range page.lines {
			size += len(line.text)
		}
		if size > maxText {
			return nil, errTooLong
		}
		pages = append(pages, page)
	}
	return pages, nil
}

func (d pdfDocument) page(index int) (pdfPage, error) {
	ref := requests.Page{ByIndex: &requests.PageByIndex{Document: d.ref, Index: index}}
	height, err := d.FPDF_GetPageHeight(&requests.FPDF_GetPageHeight{Page: ref})
	if err != nil {
		return pdfPage{}, err
	}
	loaded, err := d.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: ref})
	if err != nil {
		return pdfPage{}, err
	}
	defer func() { _, _ = d.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}) }()
	page := pdfPage{height: height.Height}
	if page.lines, err = d.lines(loaded.TextPage); err != nil {
		return pdfPage{}, err
	}
	if len(page.lines) <= 2*edgeLines {
		page.drawn, err = d.isDrawn(ref)
	}
	return page, err
}

// PDFium reports a hyphen at the end of a line as one of these, with no line break after it.
const lineEndHyphens = "\x02\ufffe"

func (d pdfDocument) lines(page references.FPDF_TEXTPAGE) ([]pdfLine, error) {
	count, err := d.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: page})
	if err != nil || count.Count <= 0 {
		return nil, err
	}
	text, err := d.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: page, Count: count.Count})
	if err != nil {
		return nil, err
	}
	var lines []pdfLine
	at := 0 // in UTF-16 units, as PDFium counts
	for source := range strings.Lines(text.Text) {
		first := at + units(source) - units(strings.TrimLeftFunc(source, unicode.IsSpace))
		final := at + units(strings.TrimRightFunc(source, unicode.IsSpace)) - 1
		at += units(source)
		if line := oneLine(joinHyphens(source)); line != "" {
			top, firstSize := d.place(page, first)
			bottom, finalSize := d.place(page, final)
			lines = append(lines, pdfLine{text: line, y: top, endY: bottom, size: min(firstSize, finalSize)})
		}
	}
	return lines, nil
}

func units(text string) int {
	n := 0
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// place returns the height on the page, and the size, of a character. Both are 0 if PDFium does not know them.
func (d pdfDocument) place(page references.FPDF_TEXTPAGE, textIndex int) (y, size float64) {
	char, err := d.FPDFText_GetCharIndexFromTextIndex(
		&requests.FPDFText_GetCharIndexFromTextIndex{TextPage: page, NTextIndex: textIndex})
	if err != nil {
		return 0, 0
	}
	box, err := d.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: page, Index: char.CharIndex})
	if err != nil {
		return 0, 0
	}
	return float64(box.Rect.Bottom), float64(box.Rect.Top - box.Rect.Bottom)
}

// joinHyphens mends the words broken across lines. Before a capital or a digit, the hyphen is part of a name.
func joinHyphens(line string) string {
	if !strings.ContainsAny(line, lineEndHyphens) {
		return line
	}
	runes := []rune(line)
	for i, r := range runes {
		if strings.ContainsRune(lineEndHyphens, r) {
			if runes[i] = '-'; i+1 < len(runes) && unicode.IsLower(runes[i+1]) {
				runes[i] = '\u00ad' // which oneLine drops
			}
		}
	}
	return string(runes)
}

// isDrawn reports whether a page holds a picture, or so many shapes that they may be letters.
func (d pdfDocument) isDrawn(page requests.Page) (bool, error) {
	const manyShapes = 100
	count, err := d.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	if err != nil {
		return false, err
	}
	for index := range min(count.Count, manyShapes) {
		object, err := d.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: index})
		if err != nil {
			return false, err
		}
		kind, err := d.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object.PageObject})
		if err != nil {
			return false, err
		}
		if kind.Type == enums.FPDF_PAGEOBJ_IMAGE || kind.Type == enums.FPDF_PAGEOBJ_FORM {
			return true, nil
		}
	}
	return count.Count > manyShapes, nil
}
