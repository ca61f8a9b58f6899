package read

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/sync/errgroup"

	"github.com/relata/relata/internal/hint"
)

const (
	// maxInstances is how many pages are read at once.
	maxInstances = 4
	// pagesPerInstance is how many pages are read before the engine is started afresh. Its Go side keeps a handle
	// for every object that it has been asked about.
	pagesPerInstance = 200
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
	config := wazero.NewRuntimeConfig().WithMemoryLimitPages(pdfMemoryPages).
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling)
	// Compiling takes seconds. Without a cache folder it is only done more often.
	if dir, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(dir, "relata", "pdfium")); err == nil {
			config = config.WithCompilationCache(cache)
		}
	}
	pool, err := webassembly.Init(webassembly.Config{
		MaxIdle: 1, MaxTotal: maxInstances, FSConfig: wazero.NewFSConfig(), RuntimeConfig: config,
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

// open returns a document in a fresh instance, so that a broken file cannot harm the next. The caller closes it.
func (e *pdfEngine) open(ctx context.Context, data *io.SectionReader) (*pdfDocument, error) {
	pool, err := e.start()
	if err != nil {
		return nil, err
	}
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, err
	}
	d := &pdfDocument{Pdfium: instance}
	if err := d.load(io.NewSectionReader(data, 0, data.Size())); err != nil {
		d.close()
		return nil, err
	}
	return d, nil
}

type pdfDocument struct {
	pdfium.Pdfium
	ref   references.FPDF_DOCUMENT
	pages int
	// form is set if the document has fields.
	form references.FPDF_FORMHANDLE
	// xfa says that it is a form whose pages only a special viewer can make.
	xfa bool
}

func (d *pdfDocument) load(data *io.SectionReader) error {
	opened, err := d.OpenDocument(&requests.OpenDocument{FileReader: data, FileReaderSize: data.Size()})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return hint.Add(errors.New("locked with a password; save an unlocked copy"),
			"for example with `qpdf --decrypt --password=PASSWORD in.pdf out.pdf`")
	} else if err != nil {
		return errDamaged(err)
	}
	d.ref = opened.Document
	count, err := d.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: d.ref})
	if err != nil {
		return errDamaged(err)
	}
	if d.pages = count.PageCount; d.pages > maxPages {
		return fmt.Errorf("more pages than the limit of %d; split it into smaller files", maxPages)
	}
	return d.loadForm()
}

func (r *Reader) readPDF(ctx context.Context, data *io.SectionReader) (Item, error) {
	if err := checkPDFEnds(data); err != nil {
		return Item{}, err
	}
	first, err := r.pdf.open(ctx, data)
	if err != nil {
		return Item{}, err
	}
	metadata, pages := first.metadata(), r.newPages(ctx, first.pages)
	defer pages.stop()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return r.pdf.work(ctx, data, first, pages) })
	for range min(maxInstances, runtime.GOMAXPROCS(0), len(pages.all)/2+1) - 1 {
		group.Go(func() error { return r.pdf.work(ctx, data, nil, pages) })
	}
	if err := group.Wait(); err != nil {
		return Item{}, err
	}
	return pages.item(metadata)
}

// work reads pages until none is left, starting with d if that is open already.
func (e *pdfEngine) work(ctx context.Context, data *io.SectionReader, d *pdfDocument, into *pages) (err error) {
	for d != nil || int(into.taken.Load()) < len(into.all) {
		if d == nil {
			if d, err = e.open(ctx, data); err != nil {
				return err
			}
		}
		err = d.readPages(ctx, into)
		d.close()
		if d = nil; err != nil {
			return err
		}
	}
	return nil
}

func (d *pdfDocument) readPages(ctx context.Context, into *pages) error {
	for range pagesPerInstance {
		index := int(into.taken.Add(1)) - 1
		if index >= len(into.all) || ctx.Err() != nil {
			return ctx.Err()
		}
		if err := d.readPage(into, index); errors.Is(err, errTooLong) {
			return err
		} else if err != nil {
			return fmt.Errorf("page %d: %w", index+1, errDamaged(err))
		}
	}
	return nil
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

func (d *pdfDocument) metadata() map[string]string {
	var metadata map[string]string
	for _, tag := range []string{"Title", "Author"} {
		if meta, err := d.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: d.ref, Tag: tag}); err == nil {
			metadata = withField(metadata, strings.ToLower(tag), oneLine(meta.Value))
		}
	}
	return metadata
}
