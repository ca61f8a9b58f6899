// Package ocr recognises the words in pictures of pages, by running Tesseract.
package ocr

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/relata/relata/internal/hint"
)

// The limits that docs/formats.md states, for one page.
const (
	MaxPixels = 100_000_000
	timeLimit = 2 * time.Minute
)

// maxAtOnce bounds memory: a page takes Tesseract some hundreds of megabytes.
const maxAtOnce = 8

// The errors that a page can meet.
var (
	ErrMissing = errors.New("OCR needs Tesseract: install it with `apt install tesseract-ocr` or " +
		"`brew install tesseract`, or see https://tesseract-ocr.github.io/tessdoc/Installation.html")
	ErrLanguage = errors.New("no such language for Tesseract")
	ErrTooLarge = fmt.Errorf("larger than the limit of %d million pixels for OCR", MaxPixels/1_000_000)
	errTooSlow  = fmt.Errorf("OCR took longer than the limit of %v", timeLimit)
)

var languageName = regexp.MustCompile(`^\w+(/\w+)?(\+\w+(/\w+)?)*$`)

// Engine runs Tesseract. It is safe for concurrent use.
type Engine struct {
	language, cache string
	slots           chan struct{}
	installed       func() ([]string, error)
}

// New returns an Engine that reads language, such as "eng" or "deu+fra", in as many pages at once as there are cores.
// It keeps results in the folder cache, unless that is "".
func New(language, cache string) (*Engine, error) {
	if language = cmp.Or(language, "eng"); !languageName.MatchString(language) {
		return nil, fmt.Errorf("the OCR language is %q; give Tesseract's names, such as eng or deu+fra", language)
	}
	return &Engine{language, cache, make(chan struct{}, min(maxAtOnce, runtime.GOMAXPROCS(0))),
		sync.OnceValues(languages)}, nil
}

func languages() ([]string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	out, err := exec.CommandContext(ctx, "tesseract", "--list-langs").Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, ErrMissing
	} else if err != nil {
		return nil, fmt.Errorf("ask Tesseract for its languages: %w", err)
	}
	_, names, _ := strings.Cut(string(out), "\n")
	return strings.Fields(names), nil
}

// check comes before a run, since Tesseract goes on without a second language that it lacks.
func (e *Engine) check() error {
	installed, err := e.installed()
	if err != nil {
		return err
	}
	for name := range strings.SplitSeq(e.language, "+") {
		if !slices.Contains(installed, name) {
			return hint.Add(fmt.Errorf("%w: %s", ErrLanguage, name),
				"install it, as with `apt install tesseract-ocr-%s`, or set ocr_language to one of %s",
				strings.ReplaceAll(name, "_", "-"), strings.Join(installed, ", "))
		}
	}
	return nil
}

// Futile returns why no page could be read, if that is known beforehand.
func (e *Engine) Futile() error {
	if _, err := os.Stat(e.cache); err == nil {
		return nil
	}
	return e.check()
}

// Pages is how many pages the engine reads at once.
func (e *Engine) Pages() int { return cap(e.slots) }

// Picture is one page to be read.
type Picture struct {
	// key names its content.
	key [sha256.Size]byte
	// It is either data, or the page with this index in the file at path.
	data  []byte
	path  string
	index int
	dpi   int
}

// Gray returns a copy of a rendered page.
func Gray(img *image.Gray, dpi int) Picture {
	size := img.Rect.Size()
	data := fmt.Appendf(make([]byte, 0, size.X*size.Y+32), "P5\n%d %d\n255\n", size.X, size.Y)
	for y := range size.Y {
		data = append(data, img.Pix[y*img.Stride:][:size.X]...)
	}
	return Picture{key: sha256.Sum256(data), data: data, dpi: dpi}
}

// Read recognises a picture, or returns what was recognised in it before.
func (e *Engine) Read(ctx context.Context, p Picture) (Page, error) {
	kept := filepath.Join(e.cache, fmt.Sprintf("%x.hocr.gz", sha256.Sum256(fmt.Append(p.key[:], p.index, e.language))))
	if e.cache != "" {
		if page, err := load(kept); err == nil {
			return page, nil
		}
	}
	if err := e.check(); err != nil {
		return Page{}, err
	}
	select {
	case e.slots <- struct{}{}:
		defer func() { <-e.slots }()
	case <-ctx.Done():
		return Page{}, ctx.Err()
	}
	page, hocr, err := e.run(ctx, p, upright)
	if err != nil {
		return Page{}, err
	}
	// Finding which way up a page is takes time, so that is left for those that read badly.
	if page.Words() > 0 && page.Confidence() < LowConfidence {
		if turned, other, err := e.run(ctx, p, anyWayUp); ctx.Err() != nil {
			return Page{}, ctx.Err()
		} else if err == nil && turned.Confidence() > page.Confidence() {
			page, hocr = turned, other
		}
	}
	if e.cache != "" {
		if err := save(kept, hocr); err != nil {
			return Page{}, fmt.Errorf("keep the result of OCR: %w", err)
		}
	}
	return page, nil
}

// Tesseract's modes of page segmentation.
const (
	anyWayUp = "1"
	upright  = "3"
)

func (e *Engine) run(parent context.Context, p Picture, mode string) (Page, []byte, error) {
	ctx, cancel := context.WithTimeout(parent, timeLimit)
	defer cancel()
	args := []string{cmp.Or(p.path, "stdin"), "stdout", "-l", e.language, "--psm", mode}
	if p.dpi > 0 {
		args = append(args, "--dpi", strconv.Itoa(p.dpi))
	}
	args = append(args, "-c", "tessedit_create_hocr=1", "-c", "tessedit_page_number="+strconv.Itoa(p.index))
	cmd := exec.CommandContext(ctx, "tesseract", args...)
	// Its own threads gain little, and slow it many times over when pages are read side by side.
	cmd.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1")
	var complaint bytes.Buffer
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = bytes.NewReader(p.data), &complaint, time.Second
	hocr, err := cmd.Output()
	var page Page
	if err == nil {
		page, err = parse(bytes.NewReader(hocr))
	}
	switch {
	case parent.Err() != nil:
		return Page{}, nil, parent.Err()
	case ctx.Err() != nil:
		return Page{}, nil, errTooSlow
	case err != nil:
		first, _, _ := strings.Cut(strings.TrimSpace(complaint.String()), "\n")
		return Page{}, nil, fmt.Errorf("OCR failed (%w): %s", err, first)
	}
	return page, hocr, nil
}

func load(path string) (Page, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Page{}, err
	}
	in, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return Page{}, err
	}
	hocr, err := io.ReadAll(in)
	if err != nil {
		return Page{}, err
	}
	return parse(bytes.NewReader(hocr))
}

// save needs no care for crashes: a file that is cut short fails its checksum, and its page is read again.
func save(path string, hocr []byte) error {
	var packed bytes.Buffer
	out := gzip.NewWriter(&packed)
	_, err := out.Write(hocr)
	if err := errors.Join(err, out.Close(), os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	return os.WriteFile(path, packed.Bytes(), 0o600)
}
