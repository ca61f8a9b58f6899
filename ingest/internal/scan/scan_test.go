package scan_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/relata/relata/ingest/internal/scan"
)

func tree(t testing.TB, names ...string) string {
	t.Helper()
	root := t.TempDir()
	for _, name := range names {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// walk lists paths from root, with "!" after those that cannot be read.
func walk(root, start string, o scan.Options) string {
	var all []string
	for f := range scan.Walk(filepath.Join(root, start), o) {
		name := filepath.ToSlash(strings.TrimPrefix(f.Path, root+string(filepath.Separator)))
		if f.Err != nil {
			name += "!"
		}
		all = append(all, name)
	}
	return strings.Join(all, " ")
}

func TestWalk(t *testing.T) {
	root := tree(t, "south/notes.md", "north/notes.md", "north/old/a.txt", "b.txt", ".git/config", ".hidden.txt",
		"~$report.docx", "Thumbs.db")
	for _, c := range []struct {
		name, start string
		options     scan.Options
		want        string
	}{
		{name: "sorted, without litter", want: "b.txt north/notes.md north/old/a.txt south/notes.md"},
		{name: "a hidden folder by name", start: ".git", want: ".git/config"},
		{name: "a hidden file by name", start: ".hidden.txt", want: ".hidden.txt"},
		{name: "a missing path", start: "gone", want: "gone!"},
		{name: "names at any depth", options: scan.Options{Include: []string{"*.txt"}}, want: "b.txt north/old/a.txt"},
		{
			name:    "folders, and exclude wins",
			options: scan.Options{Include: []string{"north/"}, Exclude: []string{"old"}}, want: "north/notes.md",
		},
		{name: "paths", options: scan.Options{Exclude: []string{"./north/**", "/*.txt"}}, want: "south/notes.md"},
		{
			name:    "skipped files and folders",
			options: scan.Options{Skip: []string{filepath.Join(root, "north"), filepath.Join(root, "b.txt")}},
			want:    "south/notes.md",
		},
	} {
		if got := walk(root, c.start, c.options); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestFilesCarrySizeAndTime(t *testing.T) {
	count := 0
	for f := range scan.Walk(tree(t, "a.txt", "b.txt"), scan.Options{}) {
		if count++; f.Size != int64(len("a.txt")) || f.Modified.IsZero() {
			t.Errorf("got %+v", f)
		}
		break
	}
	if count != 1 {
		t.Errorf("got %d files", count)
	}
}

func TestLinksAreFollowedOnce(t *testing.T) {
	root := tree(t, "corpus/z/a.txt", "outside/b.txt", "neighbour.txt")
	for link, target := range map[string]string{
		"corpus/alias": "z", "corpus/z/loop": "..", "corpus/up": "..", "corpus/broken.txt": "gone",
		"corpus/self.txt": "self.txt", "corpus/more": "../outside", "outside/again": ".", "corpus/null": os.DevNull,
	} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Skip("no links here:", err)
		}
	}
	want := "corpus/broken.txt! corpus/more/b.txt corpus/null! corpus/self.txt! corpus/z/a.txt"
	if got := walk(root, "corpus", scan.Options{}); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBadPatternIsNamed(t *testing.T) {
	if err := (scan.Options{Exclude: []string{"[a"}}).Check(); err == nil || !strings.Contains(err.Error(), "[a") {
		t.Errorf("got %v", err)
	}
	if err := (scan.Options{Include: []string{"**/*.{md,txt}"}}).Check(); err != nil {
		t.Error(err)
	}
}

func BenchmarkWalk10000(b *testing.B) {
	var names []string
	for i := range 10000 {
		names = append(names, fmt.Sprintf("%d/%d.txt", i%100, i))
	}
	root := tree(b, names...)
	for b.Loop() {
		for f := range scan.Walk(root, scan.Options{}) {
			if f.Err != nil {
				b.Fatal(f.Err)
			}
		}
	}
}
