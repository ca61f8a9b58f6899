// Package read turns files, streams and web pages into documents.
package read

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"os"
	"strings"
	"sync"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest/internal/chunk"
	"github.com/relata/relata/ingest/internal/read/ocr"
	"github.com/relata/relata/internal/boxes"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/text/decode"
)

// ErrUnsupported marks a file in a format that has no reader.
var ErrUnsupported = errors.New("unsupported format")

// Options says how to read.
type Options struct {
	// Encoding is that of text files without a byte order mark. The default is UTF-8.
	Encoding string
	// TextFields and IDField name the fields of a row that hold its text and its id. They default to "text" and "id".
	TextFields []string
	IDField    string
	Converters []config.Converter
	// Corpus, if set, yields the paths of all the files. What a reply quotes from mail among them is left out.
	Corpus     iter.Seq[string]
	HTTPClient *http.Client
	// OCRLanguage is Tesseract's name for the language of scans. OCRCache is the folder that keeps what it recognised.
	OCRLanguage, OCRCache string
}

// Item is one document.
type Item struct {
	// Row is the row's id, or "" for a whole file.
	Row string
	// Size is about how much of its file a row takes up, unused fields included.
	Size int64
	// Document has no ID yet.
	Document graph.Document
	Layout   chunk.Layout
	// Boxes says where the words are shown, in a document that has pages.
	Boxes boxes.Map
	// Original is the file that those pages are in. It can be read only until the next item is asked for.
	Original *io.SectionReader
	// Retry says that a later run may read more of the same file, as when Tesseract has been installed.
	Retry bool
	// Warnings say what may be missing or misread.
	Warnings []Warning
}

// Warning is something about a document that its reader should know. It does not name the file.
type Warning struct {
	// Page counts from 1. It is 0 if the warning is about no one page.
	Page int
	Text string
}

// About returns the warning as said of a document.
func (w Warning) About(id graph.DocumentID) string {
	if w.Page > 0 {
		return fmt.Sprintf("%s, page %d: %s", id, w.Page, w.Text)
	}
	return fmt.Sprintf("%s: %s", id, w.Text)
}

// Reader reads every supported format. It is safe for concurrent use.
//
// Its sequences yield an error for each bad row and go on. After any error, documents of the source may be missing,
// so their absence does not mean that they were deleted. Errors do not name the source.
type Reader struct {
	options Options
	formats map[string]*format // by extension and by media type
	mail    func() *mailIndex
	pdf     pdfEngine
	ocr     *ocr.Engine
}

// New checks the options and returns a Reader.
func New(o Options) (*Reader, error) {
	if _, err := decode.Reader(strings.NewReader(""), o.Encoding); err != nil {
		return nil, err
	}
	if len(o.TextFields) == 0 {
		o.TextFields = []string{"text"}
	}
	if o.IDField == "" {
		o.IDField = "id"
	}
	if o.HTTPClient == nil {
		o.HTTPClient = http.DefaultClient
	}
	engine, err := ocr.New(o.OCRLanguage, o.OCRCache)
	if err != nil {
		return nil, err
	}
	r := &Reader{options: o, ocr: engine}
	r.mail = sync.OnceValue(r.indexMail)
	if err := r.listFormats(); err != nil {
		return nil, err
	}
	return r, nil
}

// Close releases the PDF engine, if it was started.
func (r *Reader) Close() error { return r.pdf.close() }

// File reads a file in the format that its extension names.
func (r *Reader) File(ctx context.Context, path string) iter.Seq2[Item, error] {
	return documents(ctx, func(out sink[Item]) error {
		if !r.Supported(path) {
			return errExtension(path)
		}
		return withFile(path, func(f *os.File, size int64) error {
			return r.whole(ctx, r.formatOf(path), io.NewSectionReader(f, 0, size), "", out)
		})
	})
}

// Stream reads in, in the format that the extension of name gives, or as text if it has none.
func (r *Reader) Stream(ctx context.Context, name string, in io.Reader) iter.Seq2[Item, error] {
	return documents(ctx, func(out sink[Item]) error {
		switch f := r.formats[cmp.Or(extension(name), ".txt")]; {
		case f == nil:
			return errExtension(name)
		case f.text != nil:
			return r.text(ctx, f, in, "", out)
		default:
			return spool(in, func(data *io.SectionReader) error { return r.whole(ctx, f, data, "", out) })
		}
	})
}

// whole reads data of any format. Charset is the encoding that a server declared for it.
func (r *Reader) whole(ctx context.Context, f *format, data *io.SectionReader, charset string, out sink[Item]) error {
	switch {
	case f.text != nil && !f.streamed && data.Size() > maxText:
		return errTooLong
	case f.text != nil:
		return r.text(ctx, f, data, charset, out)
	case f.has(".png"):
		// Its parser checks the size, since an empty or huge picture in a folder is no failure.
	case !f.streamed && data.Size() > maxFile:
		return errTooLarge
	case data.Size() == 0:
		return errors.New("the file is empty; copy or download it again")
	}
	return f.binary(ctx, data, out)
}

// text reads the formats that are text.
func (r *Reader) text(ctx context.Context, f *format, in io.Reader, charset string, out sink[Item]) error {
	if charset == "" && (f.has(".html") || f.has(".xhtml")) {
		in, charset = declaredCharset(in)
	}
	in, err := r.decode(in, charset)
	if err != nil {
		return err
	}
	return f.text(ctx, in, out)
}

// decode lets the user's encoding outrank a declared one, which may be wrong.
func (r *Reader) decode(in io.Reader, charset string) (io.Reader, error) {
	if r.options.Encoding != "" {
		charset = r.options.Encoding
	} else if _, err := decode.Reader(strings.NewReader(""), charset); err != nil {
		return nil, hint.Add(fmt.Errorf("declares an %w", err), "name it with --encoding")
	}
	return decode.Reader(in, charset)
}

// sink takes a result, or the error of one row. It returns an error when reading must stop.
type sink[T any] func(T, error) error

// result passes on the only result of a source.
func (out sink[T]) result(value T, err error) error {
	if err != nil {
		return err
	}
	return out(value, nil)
}

// badRow reports a row that cannot be read.
func (out sink[T]) badRow(where string, err error) error {
	var zero T
	return out(zero, fmt.Errorf("%s: %w", where, err))
}

// documents is sequence for the documents of a source.
func documents(ctx context.Context, produce func(sink[Item]) error) iter.Seq2[Item, error] {
	return sequence(ctx, func(out sink[Item]) error { return produce(withDoubts(out)) })
}

var errStopped = errors.New("the caller stopped reading")

// sequence yields what produce gives its sink, and then the error that ended it.
func sequence[T any](ctx context.Context, produce func(sink[T]) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		err := produce(func(value T, err error) error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if !yield(value, err) {
				return errStopped
			}
			return nil
		})
		if errors.Is(err, decode.ErrEncoding) {
			err = hint.Add(fmt.Errorf("%w; save it as UTF-8", err), "or name its encoding with --encoding (windows-1252, gbk, ...)")
		}
		if err != nil && !errors.Is(err, errStopped) {
			var zero T
			yield(zero, err)
		}
	}
}
