package promised

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"strings"
	"testing"
)

func TestEveryExportedNameIsPromised(t *testing.T) {
	const list = "../../../api/go.txt"
	m, err := load("../../..")
	if err != nil {
		t.Fatal(err)
	}
	Check(t, list, describe(m, read(t, list)))
}

const released = `
type Kind string
const Person Kind = "person"
var Limit int
type Point struct{ X int ` + "`json:\"x\" yaml:\"x\"`" + ` }
func (Point) Norm() int
type Spot = Point
type Line struct{ Point; Cache *in.Cache; in.Counts }
type Reader interface{ Read(name string) Point }
func Open(path string, kinds ...Kind) (*Line, error)
`

const internals = `
type Cache struct{}
type Counts struct{ Facts int }
`

func TestEachKindOfBreakIsFound(t *testing.T) {
	listed := describe(compile(t, released, internals), nil)
	for name, c := range map[string]struct{ old, new, broken string }{
		"a function is gone":        {"func Open", "func open", "lib.Open func"},
		"a parameter's type":        {"path string", "path Kind", "lib.Open func"},
		"no longer variadic":        {"...Kind", "[]Kind", "lib.Open func"},
		"a result":                  {"(*Line, error)", "(Line, error)", "lib.Open func"},
		"a constant's value":        {`"person"`, `"human"`, "lib.Person const"},
		"a constant's type":         {"Person Kind", "Person", "lib.Person const"},
		"a variable's type":         {"Limit int", "Limit int64", "lib.Limit var"},
		"a type becomes an alias":   {"Kind string", "Kind = string", "lib.Kind type"},
		"an alias becomes a type":   {"Spot = Point", "Spot Point", "lib.Spot ="},
		"a field is gone":           {"X int", "Y int", "lib.Point.X"},
		"a field's type":            {"X int", "X uint", "lib.Point.X"},
		"a JSON name":               {`json:"x"`, `json:"X"`, "lib.Point.X"},
		"a YAML name":               {`yaml:"x"`, `yaml:"X"`, "lib.Point.X"},
		"no longer comparable":      {"X int", "tags []string; X int", "lib.Point is comparable"},
		"no longer embedded":        {"{ Point;", "{ Point Point;", "lib.Line.Point"},
		"a method is gone":          {"Norm", "norm", "lib.Point.Norm method"},
		"a method needs a pointer":  {"(Point) Norm", "(*Point) Norm", "lib.Point.Norm needs no pointer"},
		"an interface asks more":    {"interface{", "interface{ Close();", "lib.Reader type"},
		"an internal-typed member":  {"Cache *in.Cache", "cache *in.Cache", "lib.Line.Cache"},
		"a promoted internal field": {"Facts int", "Count int", "lib.Line.Facts"},
	} {
		t.Run(name, func(t *testing.T) {
			change := strings.NewReplacer(c.old, c.new)
			gone := missing(listed, describe(compile(t, change.Replace(released), change.Replace(internals)), listed))
			if !strings.Contains(strings.Join(gone, "\n"), c.broken) {
				t.Errorf("reported %q, want %s", gone, c.broken)
			}
		})
	}
}

func TestMovesAndAdditionsBreakNothing(t *testing.T) {
	listed := describe(compile(t, released, internals), nil)
	moved := describe(compile(t, `
type Kind = in.Sort
const Person = in.Person
var Limit int
type Point = in.Position
type Dot = Point
type Spot = in.Position
type Line struct{ Point; Cache *in.Memo; in.Counts }
type Reader interface{ Read(path string) in.Position }
func Open(name string, sorts ...in.Sort) (line *Line, err error)
`, `
type Sort string
const Person Sort = "per" + "son"
type Position struct{ X int `+"`json:\"x\" yaml:\"x\"`"+`; Y int }
func (Position) Norm() int
type Memo struct{}
type Counts struct{ Facts int }
`), listed)
	if gone := missing(listed, moved); len(gone) > 0 {
		t.Errorf("reported as broken: %q", gone)
	}
	if added := strings.Join(missing(moved, listed), "; "); added != "lib.Dot = lib.Point; lib.Point.Y int" {
		t.Errorf("reported as new: %s", added)
	}
}

// compile makes a module of a public package and an internal one, which the first imports as "in".
func compile(t *testing.T, public, internal string) module {
	t.Helper()
	check := func(importPath, source string, imported *types.Package) *types.Package {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, "", "package "+path.Base(importPath)+"\n"+source, 0)
		if err != nil {
			t.Fatal(err)
		}
		config := types.Config{Importer: onePackage{imported}, IgnoreFuncBodies: true}
		p, err := config.Check(importPath, files, []*ast.File{file}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	in := check("example.com/lib/internal/in", internal, nil)
	lib := check("example.com/lib", `import "example.com/lib/internal/in"`+public, in)
	return module{path: lib.Path(), public: []*types.Package{lib}}
}

type onePackage struct{ *types.Package }

func (p onePackage) Import(string) (*types.Package, error) { return p.Package, nil }
