// Package decode turns the bytes of a text file into valid UTF-8 with "\n" line ends. It never guesses an encoding.
package decode

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrEncoding marks bytes that are not text in the encoding they were read as.
var ErrEncoding = errors.New("not valid text")

// Reader decodes r from the named encoding, or from UTF-8 if the name is empty. A byte order mark outranks the name.
// Reading fails with ErrEncoding, and the line's number, at the first NUL or undecodable byte.
func Reader(r io.Reader, encoding string) (io.Reader, error) {
	var decoder transform.Transformer = transform.Nop
	check := &checker{encoding: "UTF-8"}
	if encoding != "" {
		named, err := htmlindex.Get(encoding)
		if err != nil {
			return nil, fmt.Errorf("unknown encoding %q; use a name such as windows-1252, gbk or shift_jis", encoding)
		}
		if named != unicode.UTF8 {
			decoder, check = named.NewDecoder(), &checker{encoding: encoding, converted: true}
		}
	}
	buffered := bufio.NewReader(r)
	mark, err := buffered.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if string(mark) == "\xff\xfe" || string(mark) == "\xfe\xff" {
		check = &checker{encoding: "UTF-16", converted: true}
	}
	return transform.NewReader(transform.NewReader(buffered, unicode.BOMOverride(decoder)), check), nil
}

// File returns the decoded text of a file. Its errors name the file.
func File(path, encoding string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	r, err := Reader(f, encoding)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	if _, err := io.Copy(&text, r); errors.Is(err, ErrEncoding) {
		return "", fmt.Errorf("%s: %w", path, err)
	} else if err != nil {
		return "", err
	}
	return text.String(), nil
}

// checker validates UTF-8 and rewrites line ends.
type checker struct {
	transform.NopResetter
	encoding string
	// converted is set behind a decoder, which reports bad bytes only by writing U+FFFD.
	converted bool
	lines     int
	afterCR   bool
}

func (c *checker) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	for nSrc < len(src) {
		if len(dst)-nDst < utf8.UTFMax {
			return nDst, nSrc, transform.ErrShortDst
		}
		b, size := src[nSrc], 1
		switch {
		case b == '\n' && c.afterCR:
		case b == '\n' || b == '\r':
			dst[nDst] = '\n'
			nDst++
			c.lines++
		case b == 0:
			return nDst, nSrc, c.fail(" (it holds a NUL byte, as binary and UTF-16 files do)")
		case b < utf8.RuneSelf:
			dst[nDst] = b
			nDst++
		case !atEOF && !utf8.FullRune(src[nSrc:]):
			return nDst, nSrc, transform.ErrShortSrc
		default:
			var r rune
			if r, size = utf8.DecodeRune(src[nSrc:]); r == utf8.RuneError && (size == 1 || c.converted) {
				return nDst, nSrc, c.fail("")
			}
			nDst += copy(dst[nDst:], src[nSrc:nSrc+size])
		}
		c.afterCR = b == '\r'
		nSrc += size
	}
	return nDst, nSrc, nil
}

func (c *checker) fail(detail string) error {
	return fmt.Errorf("line %d: %w in %s%s", c.lines+1, ErrEncoding, c.encoding, detail)
}
