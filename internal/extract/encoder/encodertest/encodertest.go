// Package encodertest has a trained reader's folder whose model follows a rule, which make.py wrote.
//
// A verb relates the last name before it in its window to the word after it. The names are Orlo, Tarn, Zoë, Ilse, 甲
// and 乙. "supplies" and "供" give the relation supplies with a confidence of 0.852, "serves" with 0.679, and "visits"
// with 0.321, which is under the threshold; "owns" gives owns with 0.777. A word or mark is one token, and a window
// holds 14. As an embedding model, it tells texts apart by the relations of their verbs.
package encodertest

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/relata/relata/internal/onnx/onnxtest"
)

//go:embed reader
var files embed.FS

// Folder returns a new copy of the folder. It skips the test if ONNX Runtime is not at hand.
func Folder(t testing.TB) string {
	t.Helper()
	onnxtest.Need(t)
	dir := filepath.Join(t.TempDir(), "reader")
	folder, err := fs.Sub(files, "reader")
	if err == nil {
		err = os.CopyFS(dir, folder)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Edit replaces words in one of a folder's files.
func Edit(t testing.TB, dir, name, old, changed string) {
	t.Helper()
	path := filepath.Join(dir, name)
	content, err := os.ReadFile(path)
	if err != nil || !strings.Contains(string(content), old) {
		t.Fatalf("%s does not have %q: %v", path, old, err)
	}
	if err := os.WriteFile(path, []byte(strings.Replace(string(content), old, changed, 1)), 0o666); err != nil {
		t.Fatal(err)
	}
}
