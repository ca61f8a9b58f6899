package load

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/strictyaml"
)

// maxGuidelinesBytes holds for one file, and for a folder's files together.
const maxGuidelinesBytes = 16 << 20

var (
	textFiles = []string{".md", ".markdown", ".txt", ".text"}
	// These hold rules too, so passing over them would lose some unnoticed.
	otherDocuments = []string{".doc", ".docx", ".odt", ".rtf", ".pages", ".pdf", ".htm", ".html", ".rst", ".adoc"}
)

// Guidelines reads a text or Markdown file, or a folder of them, as short passages under their headings. Paragraphs
// are never packed together, so an edit changes only its own passage.
func Guidelines(path string) ([]graph.Guideline, error) {
	files, err := guidelineFiles(path)
	if err != nil {
		return nil, err
	}
	var all []graph.Guideline
	size := 0
	for _, file := range files {
		if slices.Contains(otherDocuments, strings.ToLower(filepath.Ext(file))) {
			return nil, fmt.Errorf("%s: guidelines must be text or Markdown; save it as .txt or .md in its place", file)
		}
		text, err := strictyaml.ReadText(file, maxGuidelinesBytes)
		if err != nil {
			return nil, err
		}
		if size += len(text); size > maxGuidelinesBytes {
			return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxGuidelinesBytes>>20)
		}
		all = append(all, passages(text)...)
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s holds no guidelines; write them as paragraphs in a .md or .txt file", path)
	}
	return all, nil
}

func guidelineFiles(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	var files []string
	// The final separator makes the walk follow a root that is a link.
	root := path + string(filepath.Separator)
	err := filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || file == root {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".") || strings.HasPrefix(entry.Name(), "~$")
		extension := strings.ToLower(filepath.Ext(file))
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
		case slices.Contains(textFiles, extension) || slices.Contains(otherDocuments, extension):
			files = append(files, file)
		}
		return nil
	})
	return files, err
}
