package strictyaml

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/relata/relata/internal/text/decode"
)

// ReadText returns the text of a file, or of a pipe, that is at most limit bytes long.
func ReadText(path string, limit int64) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	tooLarge := fmt.Errorf("%s is larger than the limit of %d MiB", path, limit>>20)
	if info, err := f.Stat(); err == nil && info.Size() > limit {
		return "", tooLarge
	}
	limited := &io.LimitedReader{R: f, N: limit + 1}
	r, err := decode.Reader(limited, "")
	if err != nil {
		return "", err
	}
	var text strings.Builder
	_, err = io.Copy(&text, r)
	switch {
	case limited.N == 0:
		return "", tooLarge
	case errors.Is(err, decode.ErrEncoding):
		return "", fmt.Errorf("%s: %w; save it as plain text in UTF-8", path, err)
	}
	return text.String(), err
}
