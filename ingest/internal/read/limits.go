package read

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/relata/relata/internal/text/tabular"
)

// The limits that docs/formats.md states.
const (
	maxFile        = 512 << 20 // a binary file or a download
	maxUnpacked    = 1 << 30   // the parts read from an archive or a message, and from the files inside it
	maxText        = 64 << 20  // the text of one document, and a file that is parsed whole
	maxRow         = tabular.MaxRow
	maxDepth       = 512 // elements within elements
	maxColumns     = tabular.MaxColumns
	maxElements    = 4_000_000 // in one table, slide or other piece of XML that is held whole
	maxMessage     = 128 << 20
	maxMessages    = 2_000_000 // in an mbox
	maxMultiparts  = 10        // in a message; the library takes exponential time over nested ones that are not closed
	maxNesting     = 5         // files within files
	maxNestedFiles = 1000
	maxPages       = 20000
)

var (
	errTooLarge = fmt.Errorf("larger than the limit of %d MiB; split it into smaller files", maxFile>>20)
	errTooLong  = fmt.Errorf("more text than the limit of %d MiB for one file; split it, or save it as JSONL",
		maxText>>20)
	errTooManyElements = fmt.Errorf("a table or part is past the limit of %d XML nodes; split it", maxElements)
	errOnlyPictures    = errors.New("holds pictures but no text; export it as PDF, to have it read by OCR")
	errTooDeep         = fmt.Errorf("nested deeper than the limit of %d levels", maxDepth)
)

func readText(in io.Reader) (string, error) {
	var text strings.Builder
	if n, err := io.Copy(&text, io.LimitReader(in, maxText+1)); err != nil {
		return "", err
	} else if n > maxText {
		return "", errTooLong
	}
	return text.String(), nil
}

// withFile opens a regular file for use. Opening a pipe could block for ever.
func withFile(path string, use func(f *os.File, size int64) error) error {
	info, err := os.Stat(path)
	if err != nil {
		return withoutPath(err)
	}
	if !info.Mode().IsRegular() {
		return errors.New("is a folder, pipe or device, not a file")
	}
	f, err := os.Open(path)
	if err != nil {
		return withoutPath(err)
	}
	defer func() { _ = f.Close() }()
	return use(f, info.Size())
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// spool copies in to a temporary file for use.
func spool(in io.Reader, use func(*io.SectionReader) error) error {
	f, err := os.CreateTemp("", "relata-*")
	if err != nil {
		return err
	}
	defer func() {
		_ = f.Close()
		_ = os.Remove(f.Name())
	}()
	size, err := io.Copy(f, io.LimitReader(in, maxFile+1))
	if err != nil {
		return err
	}
	if size > maxFile {
		return errTooLarge
	}
	return use(io.NewSectionReader(f, 0, size))
}

func errDamaged(cause error) error {
	return fmt.Errorf("damaged, or not what its extension says (%w); copy it again, or open and save it", cause)
}
