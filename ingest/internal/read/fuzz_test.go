package read_test

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest/internal/chunk"
	"github.com/relata/relata/ingest/internal/read"
)

// checkItems asserts what the rest of the program relies on, whatever the input.
func checkItems(t *testing.T, name, data string) {
	t.Helper()
	rows := map[string]bool{}
	for item, err := range newReader(t, read.Options{}).Stream(t.Context(), name, strings.NewReader(data)) {
		if err != nil {
			continue
		}
		text := item.Document.Text
		if rows[item.Row] || !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			t.Fatalf("row %q is repeated, or its text %q is not clean", item.Row, text)
		}
		rows[item.Row] = true
		pieces := chunk.Split(text, item.Layout, 40)
		for i, p := range pieces {
			for _, span := range p.Context {
				if !inOne(span, pieces[:i]) || !utf8.ValidString(text[span.Start:span.End]) {
					t.Fatalf("context %v of %q is in no earlier piece", span, text)
				}
			}
		}
	}
}

func inOne(span graph.Span, pieces []chunk.Piece) bool {
	for _, p := range pieces {
		if p.Start <= span.Start && span.Start < span.End && span.End <= p.End {
			return true
		}
	}
	return false
}

func FuzzTextFormats(f *testing.F) {
	formats := []string{"a.md", "a.html", "a.csv", "a.tsv", "a.json", "a.jsonl", "a.xhtml"}
	for i, seed := range []string{
		"---\na: [1, b]\nc: |\n  d\n---\n# One\nTwo\n===\na | b\n-|-\n1 | 2\n3 | 4\n```\n# x\n```",
		"<title>a</title><main><h1>b</h1><li>c<br>" +
			"<table><tr><th colspan=2>d<tr><td rowspan=3>e<td>f<tr></table><pre>\ng",
		"sep=;\nTitle\nid;text\n1;\"a\n\"\"b\"\n2;c\"\n",
		"a\tb\n\"c\td\ne\t\tf\n",
		"{\"a\":1,\n\"rows\":[{\"text\":\"b\",\"id\":2},\n3]}",
		"{\"text\":\"a\\u0000\"}\n{\"b\":[1]}\n{",
		`<title/><style>a .b,#c>p{display:none}@media x{i{top:-1em}}</style><ol start=2><li style="a:b">1<sup>2</sup>/` +
			`<sub>3</sub><a href=#a>1</a><math><mfrac><mn>1</mn></mfrac></math><![CDATA[a]]>`,
	} {
		f.Add(uint8(i), seed)
	}
	f.Fuzz(func(t *testing.T, format uint8, data string) { checkItems(t, formats[int(format)%len(formats)], data) })
}

func FuzzDOCX(f *testing.F) {
	f.Add(heading + table(row(para("a"), `<w:gridSpan w:val="2"/>`), row("<w:vMerge/>", table(row(para("b"))))))
	f.Add("<w:p><w:del><w:p/></w:del><w:numId/><w:br/>" + para("a") + "</w:p>")
	f.Add(wordBody)
	f.Fuzz(func(t *testing.T, body string) { checkItems(t, "a.docx", docx(t, body, wordParts...)) })
}

// FuzzParts changes one part of a saved file at a time, since a changed archive would only fail its checksum.
func FuzzParts(f *testing.F) {
	names := []string{"saved.docx", "saved.odt", "saved.epub", "saved.pptx", "merged.xlsx", "number-formats.xlsx"}
	files := make([][]string, len(names))
	for i, name := range names {
		files[i] = unzipped(f, name)
		for at := 1; at < len(files[i]); at += 2 {
			if len(files[i][at]) < 20<<10 {
				f.Add(uint8(i), uint8(at/2), files[i][at])
			}
		}
	}
	f.Fuzz(func(t *testing.T, file, part uint8, content string) {
		i := int(file) % len(names)
		parts := slices.Clone(files[i])
		parts[2*int(part)%len(parts)+1] = content
		checkItems(t, names[i], zipped(t, parts...))
	})
}

func unzipped(t testing.TB, name string) (parts []string) {
	files, err := zip.OpenReader(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = files.Close() }()
	for _, file := range files.File {
		if content, err := fs.ReadFile(files, file.Name); err == nil {
			parts = append(parts, file.Name, string(content))
		}
	}
	return parts
}

func FuzzMail(f *testing.F) {
	f.Add(mbox(original, reply, withFile(original, "a.eml", outlookReply)))
	f.Add(mbox(withFile(htmlReply, "a.csv", "id,text\n1,a")))
	f.Fuzz(func(t *testing.T, data string) {
		for _, name := range []string{"a.mbox", "a.eml", "a.mht"} {
			checkItems(t, name, data)
		}
	})
}

func FuzzTriples(f *testing.F) {
	f.Add(false, "from;type;to;until\na;b;\"c\";1\n")
	f.Add(false, "a\tb\tc\n")
	f.Add(true, `{"s":"a","p":"b","o":1,"qualifiers":[{"name":"from","value":{"text":"1"}}]}`)
	paths := map[bool]string{false: writeFile(f, "a.csv", ""), true: writeFile(f, "a.jsonl", "")}
	f.Fuzz(func(t *testing.T, isJSON bool, data string) {
		if err := os.WriteFile(paths[isJSON], []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
		for triple, err := range newReader(t, read.Options{}).Triples(t.Context(), paths[isJSON], ignore) {
			if err == nil && (triple.Subject == "" || triple.Predicate == "" || triple.Object == "") {
				t.Fatalf("incomplete triple %+v", triple)
			}
		}
	})
}
