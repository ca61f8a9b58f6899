package load_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/load"
	"github.com/relata/relata/internal/text/names"
)

func write(t testing.TB, path, text string) string {
	t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(t.TempDir(), path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func must[T any](t *testing.T, read func(string) (T, error), path string) T {
	t.Helper()
	v, err := read(path)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// refuses checks that each text fails with a message that holds the pieces between the bars.
func refuses[T any](t *testing.T, read func(string) (T, error), name string, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		_, err := read(write(t, name, c[0]))
		for piece := range strings.SplitSeq(name+"|"+c[1], "|") {
			if err == nil || !strings.Contains(err.Error(), piece) {
				t.Errorf("%.80q: got %v, want an error with %q", c[0], err, piece)
			}
		}
	}
}

const example = "../../examples/mills/"

func sameHoweverSaved[T any](t *testing.T, read func(string) (T, error), name string) {
	t.Helper()
	want, text := must(t, read, example+name), string(must(t, os.ReadFile, example+name))
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{
		"\ufeff" + text, utf16, strings.ReplaceAll(text, "\n", " \r\n"), strings.ReplaceAll(text, "\n", "\r"),
		strings.TrimSpace(text), text + "\n \n",
	} {
		equal(t, must(t, read, write(t, name, saved)), want)
	}
	refuses(t, read, name, [][2]string{{"caf\xe9\n", "line 1|save it as plain text in UTF-8"}})
}

func TestFilesReadTheSameHoweverTheyWereSaved(t *testing.T) {
	sameHoweverSaved(t, load.Schema, "schema.yaml")
	sameHoweverSaved(t, load.Samples, "samples.jsonl")
	sameHoweverSaved(t, load.Guidelines, "guidelines.md")
}

func TestExampleSamplesFitTheirSchemaAndTexts(t *testing.T) {
	schema, samples := must(t, load.Schema, example+"schema.yaml"), must(t, load.Samples, example+"samples.jsonl")
	declared := map[string][]graph.Arguments{}
	for _, r := range schema.Relations {
		declared[r.Name] = r.Arguments
	}
	used := map[string][]graph.Arguments{}
	for _, r := range load.Implied(samples).Relations {
		used[r.Name] = r.Arguments
	}
	equal(t, used, declared)
	for _, sample := range samples {
		finder := names.NewFinder(sample.Text)
		for _, triple := range sample.Triples {
			if finder.All(triple.Subject) == nil || finder.All(triple.Object) == nil {
				t.Errorf("sample %s does not hold the names of %+v", sample.ID, triple)
			}
		}
	}
}

func TestHugeFilesAreRefusedUnread(t *testing.T) {
	path := write(t, "huge.txt", "")
	if err := os.Truncate(path, 300<<20); err != nil {
		t.Fatal(err)
	}
	_, schemaErr := load.Schema(path)
	_, samplesErr := load.Samples(path)
	_, guidelinesErr := load.Guidelines(path)
	for limit, err := range map[string]error{"4 MiB": schemaErr, "256 MiB": samplesErr, "16 MiB": guidelinesErr} {
		if err == nil || !strings.Contains(err.Error(), "limit of "+limit) {
			t.Errorf("got %v, want the limit of %s", err, limit)
		}
	}
}
