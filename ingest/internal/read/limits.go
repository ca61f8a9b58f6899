package read

import (
	"archive/zip"
	"bytes"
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
	maxFile     = 512 << 20 // a binary file or a download
	maxUnpacked = 1 << 30   // the XML in a DOCX file, or all of an XLSX file
	maxText     = 64 << 20  // the text of one document, and a file that is parsed whole
	maxRow      = tabular.MaxRow
	maxDepth    = 512 // elements within elements
	maxColumns  = tabular.MaxColumns
	maxPages    = 20000
)

var (
	errTooLarge = fmt.Errorf("larger than the limit of %d MiB; split it into smaller files", maxFile>>20)
	errTooLong  = fmt.Errorf("more text than the limit of %d MiB for one file; split it, or save it as JSONL",
		maxText>>20)
	errTooDeep = fmt.Errorf("nested deeper than the limit of %d levels", maxDepth)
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

// openOffice opens a DOCX or XLSX file. Package zip refuses a part that outgrows the size checked here.
func openOffice(data *io.SectionReader, counts func(part string) bool) (*zip.Reader, error) {
	archive, err := zip.NewReader(data, data.Size())
	if err != nil {
		magic := make([]byte, 4)
		if _, err := data.ReadAt(magic, 0); err == nil && bytes.Equal(magic, []byte("\xd0\xcf\x11\xe0")) {
			return nil, errors.New("locked with a password, or in the old Office format; save an unlocked copy as " +
				"DOCX or XLSX")
		}
		return nil, errDamaged(err)
	}
	var size uint64
	for _, part := range archive.File {
		if counts(part.Name) {
			size += min(part.UncompressedSize64, maxUnpacked+1)
		}
	}
	if size > maxUnpacked {
		return nil, fmt.Errorf("unpacks to more than the limit of %d MiB; split it into smaller files", maxUnpacked>>20)
	}
	return archive, nil
}

func errDamaged(cause error) error {
	return fmt.Errorf("damaged, or not what its extension says (%w); copy it again, or open and save it", cause)
}
