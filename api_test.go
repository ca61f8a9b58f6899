package relata_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/internal/dev/promised"
)

func TestEveryExportedNameIsPromised(t *testing.T) {
	var lines []string
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch name := entry.Name(); {
		case err != nil:
			return err
		case entry.IsDir() && (name == "internal" || name == "testdata" || path != "." && name[0] == '.'):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err == nil && file.Name.Name != "main" && ast.FileExports(file) {
			for _, declaration := range file.Decls {
				for _, line := range declared(declaration) {
					lines = append(lines, file.Name.Name+"."+line)
				}
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	promised.Check(t, "api/go.txt", lines)
}

func declared(declaration ast.Decl) (lines []string) {
	if f, ok := declaration.(*ast.FuncDecl); ok {
		name := f.Name.Name
		if f.Recv != nil {
			name = strings.TrimPrefix(typesOf(f.Recv), "*") + "." + name
		}
		if !token.IsExported(name) {
			return nil
		}
		return []string{fmt.Sprintf("%s func(%s) (%s)", name, typesOf(f.Type.Params), typesOf(f.Type.Results))}
	}
	group := declaration.(*ast.GenDecl)
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			for i, name := range spec.Names {
				line := name.Name + " " + group.Tok.String()
				if group.Tok == token.CONST && i < len(spec.Values) {
					line += " = " + types.ExprString(spec.Values[i])
				}
				lines = append(lines, line)
			}
		case *ast.TypeSpec:
			lines = append(lines, members(spec)...)
		}
	}
	return lines
}

// members has a line for each field, with its JSON and YAML names, so that a new field changes no other line.
func members(spec *ast.TypeSpec) []string {
	fields, ok := spec.Type.(*ast.StructType)
	if !ok {
		return []string{spec.Name.Name + " type " + types.ExprString(spec.Type)}
	}
	lines := []string{spec.Name.Name + " struct"}
	for _, field := range fields.Fields.List {
		rest := types.ExprString(field.Type)
		if field.Tag != nil {
			rest += " " + field.Tag.Value
		}
		if len(field.Names) == 0 {
			lines = append(lines, spec.Name.Name+" embeds "+rest)
		}
		for _, name := range field.Names {
			lines = append(lines, spec.Name.Name+"."+name.Name+" "+rest)
		}
	}
	return lines
}

// typesOf leaves out the names of parameters, which no caller depends on.
func typesOf(fields *ast.FieldList) string {
	var list []string
	for i := 0; fields != nil && i < len(fields.List); i++ {
		field := fields.List[i]
		list = append(list, slices.Repeat([]string{types.ExprString(field.Type)}, max(1, len(field.Names)))...)
	}
	return strings.Join(list, ", ")
}
