package hint_test

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"io/fs"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/hint"
)

func TestAHintFollowsItsErrorAndEndsAtTheFirstBracket(t *testing.T) {
	err := hint.Add(io.EOF, "pass --in %q", []string{"a"})
	if want := `EOF [hint: pass --in ("a")]`; err.Error() != want || !errors.Is(err, io.EOF) {
		t.Errorf("got %q, want %q", err, want)
	}
}

// offThePage is the code whose messages no request to the server can meet.
var offThePage = regexp.MustCompile(`^(cmd|config|examples|scripts|internal/(dev|teach|remote|serve/mcp))/|` +
	`^(doctor|teach|train)\.go$|_test\.go$`)

// operatorsWords finds a flag, a setting or a header among other words.
func operatorsWords() *regexp.Regexp {
	words := []string{"--[a-z][a-z0-9-]*[a-z0-9]", "Authorization"}
	for section := range reflect.TypeFor[config.Config]().Fields() {
		if section.Type.Kind() != reflect.Struct {
			continue
		}
		for setting := range section.Type.Fields() {
			key := setting.Tag.Get("yaml")
			if words = append(words, section.Tag.Get("yaml")+`\.`+key); strings.Contains(key, "_") {
				words = append(words, key)
			}
		}
	}
	return regexp.MustCompile(`(^|[ (])(` + strings.Join(words, "|") + `)([ .,;:)]|$)`)
}

func TestOnlyHintsNameFlagsAndSettings(t *testing.T) {
	root, files, forOperators := os.DirFS("../.."), token.NewFileSet(), operatorsWords()
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") && path != "." {
			return fs.SkipDir
		} else if err != nil || !strings.HasSuffix(path, ".go") || offThePage.MatchString(path) {
			return err
		}
		source, err := fs.ReadFile(root, path)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(files, path, source, parser.SkipObjectResolution)
		for _, literal := range outsideHints(file) {
			if text, _ := strconv.Unquote(literal.Value); strings.Contains(text, " ") && forOperators.MatchString(text) {
				t.Errorf("%s: the page could show %q; move that into hint.Of or hint.Add",
					files.Position(literal.Pos()), forOperators.FindString(text))
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func outsideHints(node ast.Node) (texts []*ast.BasicLit) {
	ast.Inspect(node, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BasicLit:
			texts = append(texts, n)
		case *ast.CallExpr:
			if called, ok := n.Fun.(*ast.SelectorExpr); ok {
				if in, ok := called.X.(*ast.Ident); ok && in.Name == "hint" {
					if called.Sel.Name == "Add" {
						texts = append(texts, outsideHints(n.Args[0])...)
					}
					return false
				}
			}
		}
		return true
	})
	return texts
}
