package decode_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/relata/relata/internal/text/decode"
)

func TestEncodingsAndLineEnds(t *testing.T) {
	for _, c := range []struct{ name, data, encoding, want string }{
		{"UTF-8 with a mark", "\xef\xbb\xbfCafé Velm", "", "Café Velm"},
		{"UTF-16LE", "\xff\xfeC\x00\xe9\x00\r\x00\n\x00", "", "Cé\n"},
		{"UTF-16BE", "\xfe\xff\x00C\x00\xe9", "", "Cé"},
		{"Windows-1252", "Caf\xe9 Velm", "windows-1252", "Café Velm"},
		{"GBK", "\xb2\xe8\xb3\xa7", "GBK", "茶厂"},
		{"the mark outranks the name", "\xef\xbb\xbfCafé", "gbk", "Café"},
		{"line ends", "a\r\nb\rc\n\r\nd\r", "", "a\nb\nc\n\nd\n"},
		{"a replacement character that the file holds", "a\ufffd", "", "a\ufffd"},
	} {
		r, err := decode.Reader(iotest.OneByteReader(strings.NewReader(c.data)), c.encoding)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(r); err != nil || string(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestBadBytesNameFileAndLine(t *testing.T) {
	for _, c := range []struct{ data, encoding string }{
		{"one\r\nCaf\xe9 Velm", ""},
		{"one\nCaf\xc3", "utf-8"},
		{"one\nt\x00w\x00o\x00", ""},
		{"\xff\xfea\x00\n\x00b", ""},
		{"one\n\x81\x20", "gbk"},
		{"\xef\xbb\xbfone\nCaf\xe9 Velm", ""},
	} {
		path := filepath.Join(t.TempDir(), "notes.txt")
		if err := os.WriteFile(path, []byte(c.data), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := decode.File(path, c.encoding)
		if !errors.Is(err, decode.ErrEncoding) || !strings.Contains(err.Error(), "notes.txt: line 2") {
			t.Errorf("%q: got %v", c.data, err)
		}
	}
}

func TestUnknownEncodingIsNamed(t *testing.T) {
	if _, err := decode.Reader(strings.NewReader(""), "ansi"); err == nil || !strings.Contains(err.Error(), "ansi") {
		t.Errorf("got %v", err)
	}
}
