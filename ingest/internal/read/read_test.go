package read_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/ingest/internal/chunk"
	"github.com/relata/relata/ingest/internal/read"
)

func newReader(t testing.TB, o read.Options) *read.Reader {
	t.Helper()
	r, err := read.New(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := r.Close(); err != nil {
			t.Error(err)
		}
	})
	return r
}

func ignore(string) {}

func writeFile(t testing.TB, name, data string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// describe gives each item as "#row text {field=value} !warning", and each error as "error: message".
func describe(items iter.Seq2[read.Item, error]) []string {
	var all []string
	for item, err := range items {
		s := item.Document.Text
		if item.Row != "" {
			s = "#" + item.Row + " " + s
		}
		for _, name := range slices.Sorted(maps.Keys(item.Document.Metadata)) {
			s += fmt.Sprintf(" {%s=%s}", name, item.Document.Metadata[name])
		}
		for _, w := range item.Warnings {
			s += " !" + strings.TrimLeft(w.About(""), ",: ")
		}
		if err != nil {
			s = "error: " + err.Error()
		}
		all = append(all, s)
	}
	return all
}

// expect compares descriptions. A wanted error is a part of the message, and "…" ends a wanted start.
func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(got, want string) bool {
		part, isError := strings.CutPrefix(want, "error: ")
		start, isStart := strings.CutSuffix(want, "…")
		return got == want || isStart && strings.HasPrefix(got, start) ||
			isError && strings.HasPrefix(got, "error: ") && strings.Contains(got, part)
	}) {
		t.Errorf("\n got %.500q\nwant %.500q", got, want)
	}
}

type fileCase struct {
	name    string // says what is tested, and ends in the extension
	data    string
	options read.Options
	want    []string
}

func runFiles(t *testing.T, cases []fileCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			expect(t, describe(newReader(t, c.options).File(t.Context(), writeFile(t, c.name, c.data))), c.want...)
		})
	}
}

// only reads a file of one document.
func only(t *testing.T, r *read.Reader, name, data string) read.Item {
	t.Helper()
	var items []read.Item
	for item, err := range r.File(t.Context(), writeFile(t, name, data)) {
		if err != nil {
			t.Fatal(err)
		}
		items = append(items, item)
	}
	if len(items) != 1 {
		t.Fatalf("got %d documents", len(items))
	}
	return items[0]
}

// lastContext returns the context of an item's last piece.
func lastContext(item read.Item, size int) []string {
	pieces := chunk.Split(item.Document.Text, item.Layout, size)
	var lines []string
	for _, span := range pieces[len(pieces)-1].Context {
		lines = append(lines, item.Document.Text[span.Start:span.End])
	}
	return lines
}

func TestEncodings(t *testing.T) {
	runFiles(t, []fileCase{
		{name: "mark.TXT", data: "\xef\xbb\xbfCafé Velm\r\n", want: []string{"Café Velm\n"}},
		{name: "UTF-16.txt", data: "\xff\xfeC\x00a\x00f\x00\xe9\x00", want: []string{"Café"}},
		{name: "unnamed.txt", data: "Caf\xe9 Velm", want: []string{"error: --encoding"}},
		{name: "unnamed.csv", data: "text\nOne\nCaf\xe9 Velm", want: []string{"#1 One", "error: line 3: not valid"}},
		{name: "unnamed.jsonl", data: "{\"text\":\"Caf\xe9 Velm\"}", want: []string{"error: --encoding"}},
		{name: "named.txt", data: "Caf\xe9", options: read.Options{Encoding: "windows-1252"}, want: []string{"Café"}},
		{name: "named.md", data: "\xb2\xe8\xb3\xa7", options: read.Options{Encoding: "gbk"}, want: []string{"茶厂"}},
		{name: "declared.html", data: "<meta charset=gbk><p>\xb2\xe8\xb3\xa7", want: []string{"茶厂"}},
	})
	if _, err := read.New(read.Options{Encoding: "ansi"}); err == nil {
		t.Error("an unknown encoding was accepted")
	}
}

func TestUnsupportedFiles(t *testing.T) {
	for _, name := range []string{"deck.key", "README"} {
		var last error
		for _, last = range newReader(t, read.Options{}).File(t.Context(), writeFile(t, name, "x")) {
			continue
		}
		if newReader(t, read.Options{}).Supported(name) || !errors.Is(last, read.ErrUnsupported) {
			t.Errorf("%s: got %v", name, last)
		}
	}
}

func TestStream(t *testing.T) {
	r := newReader(t, read.Options{})
	stream := func(name, data string) []string {
		return describe(r.Stream(t.Context(), name, strings.NewReader(data)))
	}
	expect(t, stream("stdin", "# One"), "# One")
	expect(t, stream("rows.jsonl", `{"text":"One"}`), "#1 One")
	expect(t, stream("a.docx", docx(t, para("One"))), "One")
	expect(t, stream("a.key", ""), "error: unsupported")
}

// endless repeats its text for ever.
type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), len(p)/len(e))), nil
}

func TestRowsStreamUntilCancelled(t *testing.T) {
	for name, row := range map[string]endless{"a.jsonl": "{\"text\":\"One\"}\n", "a.csv": "One\n"} {
		ctx, cancel := context.WithCancel(t.Context())
		rows := 0
		var last error
		in := io.MultiReader(strings.NewReader("text\n"), row)
		for _, last = range newReader(t, read.Options{}).Stream(ctx, name, in) {
			if rows++; rows == 100 {
				cancel()
			}
		}
		cancel()
		if rows != 101 || !errors.Is(last, context.Canceled) {
			t.Errorf("%s: %d rows, then %v", name, rows, last)
		}
	}
}

func TestLimits(t *testing.T) {
	r := newReader(t, read.Options{})
	for _, name := range []string{"huge.txt", "huge.json", "huge.pdf", "huge.xlsx"} {
		path := writeFile(t, name, "")
		if err := os.Truncate(path, 513<<20); err != nil {
			t.Fatal(err)
		}
		expect(t, describe(r.File(t.Context(), path)), "error: the limit of")
	}
	long := io.MultiReader(io.LimitReader(endless("x"), 16<<20+1), strings.NewReader("\n{\"text\":\"Two\"}"))
	expect(t, describe(r.Stream(t.Context(), "a.jsonl", long)), "error: line 1: longer than the limit", "#2 Two")
	open := io.MultiReader(strings.NewReader("text\n\""), endless("x"))
	expect(t, describe(r.Stream(t.Context(), "a.csv", open)), "error: line 2: longer than the limit")
	runFiles(t, []fileCase{
		{name: "deep.html", data: strings.Repeat("<div>", 1000), want: []string{"error: 512"}},
		{name: "deep.docx", data: docx(t, strings.Repeat("<w:sdt>", 1000)), want: []string{"error: 512"}},
		{name: "deep.json", data: strings.Repeat("[", 20000), want: []string{"error: max depth"}},
		{name: "bomb.docx", data: claimsSize(t, 2<<30), want: []string{"error: unpacks to more"}},
		{name: "bomb.xlsx", data: claimsSize(t, 2<<30), want: []string{"error: unpacks to more"}},
	})
}

func TestURL(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		send := func(contentType, body string) {
			w.Header().Set("Content-Type", contentType)
			_, _ = io.WriteString(w, body)
		}
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/page.csv", http.StatusFound)
		case "/page.csv":
			send("text/html; charset=windows-1252", "<p>Caf\xe9")
		case "/raw.csv", "/raw":
			send("text/plain", "text\nOne")
		case "/logo":
			send("image/gif", "")
		case "/cut", "/huge":
			w.Header().Set("Content-Length", map[string]string{"/cut": "99", "/huge": "9999999999"}[r.URL.Path])
			send("text/plain", "One")
		default:
			http.NotFound(w, r)
		}
	}))
	r := newReader(t, read.Options{HTTPClient: server.Client()})
	for path, want := range map[string]string{
		"/moved": "Café", "/raw.csv": "#1 One", "/raw": "text\nOne", "/logo": "error: image/gif",
		"/cut": "error: unexpected EOF", "/huge": "error: the limit of", "/gone": "error: 404",
	} {
		expect(t, describe(r.URL(t.Context(), server.URL+path)), want)
	}
	server.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := describe(r.URL(ctx, server.URL+"?token=secret")); len(got) != 1 || strings.Contains(got[0], "secret") {
		t.Errorf("got %q", got)
	}
}
