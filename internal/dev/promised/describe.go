package promised

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// describe lists a module's Go API, a line for each thing that a caller can rely on, so that an addition changes no
// other line. A type is written under its public name wherever it is declared, and so may move behind an alias. Where
// it has several public names, the list so far says which one is its own.
func describe(m module, listed []string) []string {
	d := describer{module: m.path, names: map[types.Type]string{}}
	var objects []types.Object
	for _, p := range m.public {
		for _, name := range p.Scope().Names() {
			if object := p.Scope().Lookup(name); object.Exported() {
				objects = append(objects, object)
			}
		}
	}
	isListed := func(t *types.TypeName) bool {
		return slices.ContainsFunc(listed, func(line string) bool { return strings.HasPrefix(line, d.name(t)+" type ") })
	}
	d.nameTypes(objects, isListed)
	d.nameTypes(objects, func(t *types.TypeName) bool { return !t.IsAlias() })
	d.nameTypes(objects, func(*types.TypeName) bool { return true })

	var lines []string
	for _, object := range objects {
		switch name := d.name(object); object := object.(type) {
		case *types.Const:
			lines = append(lines, fmt.Sprintf("%s const %s = %s", name, d.write(object.Type()), object.Val().ExactString()))
		case *types.Var:
			lines = append(lines, name+" var "+d.write(object.Type()))
		case *types.Func:
			lines = append(lines, name+" "+d.write(object.Type()))
		case *types.TypeName:
			lines = append(lines, d.declaration(name, types.Unalias(object.Type()))...)
		}
	}
	return lines
}

type describer struct {
	module string
	names  map[types.Type]string // the public name of each of the module's types that has one
}

// name starts with the package's path within the module, or with the name of the root package.
func (d describer) name(object types.Object) string {
	if object.Pkg().Path() == d.module {
		return object.Pkg().Name() + "." + object.Name()
	}
	return strings.TrimPrefix(object.Pkg().Path(), d.module+"/") + "." + object.Name()
}

func (d describer) owns(t *types.Named) bool {
	return t.Obj().Pkg() != nil && strings.HasPrefix(t.Obj().Pkg().Path()+"/", d.module+"/")
}

// nameTypes gives the chosen names to the types that have none yet.
func (d describer) nameTypes(objects []types.Object, chosen func(*types.TypeName) bool) {
	for _, object := range objects {
		name, isType := object.(*types.TypeName)
		t, isNamed := types.Unalias(object.Type()).(*types.Named)
		if isType && isNamed && d.owns(t) && d.names[t] == "" && chosen(name) {
			d.names[t] = d.name(name)
		}
	}
}

func (d describer) declaration(name string, t types.Type) []string {
	if d.names[t] != name {
		return []string{name + " = " + d.write(t)}
	}
	var lines []string
	switch underlying := t.Underlying().(type) {
	case *types.Interface:
		// One line, since a new method breaks those who implement it.
		return []string{name + " type " + d.write(underlying)}
	case *types.Struct:
		lines = append(lines, name+" type struct")
		if types.Comparable(t) {
			lines = append(lines, name+" is comparable")
		}
		lines = append(lines, d.fields(name, underlying)...)
	default:
		lines = append(lines, name+" type "+d.write(underlying))
	}
	onValues := types.NewMethodSet(t)
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if f := method.Obj(); f.Exported() {
			lines = append(lines, name+"."+f.Name()+" method "+d.write(f.Type()))
			if onValues.Lookup(f.Pkg(), f.Name()) != nil {
				lines = append(lines, name+"."+f.Name()+" needs no pointer")
			}
		}
	}
	return lines
}

func (d describer) fields(name string, s *types.Struct) (lines []string) {
	for i := range s.NumFields() {
		field, tag := s.Field(i), ""
		if s.Tag(i) != "" {
			tag = " `" + s.Tag(i) + "`"
		}
		if field.Exported() && field.Embedded() {
			tag = " embedded" + tag
		}
		if field.Exported() {
			lines = append(lines, name+"."+field.Name()+" "+d.write(field.Type())+tag)
		}
		// Callers and JSON see the fields of an embedded struct that has no lines of its own.
		inner, isStruct := field.Type().Underlying().(*types.Struct)
		if isStruct && field.Embedded() && d.write(field.Type()) == hidden {
			for _, line := range d.fields(name, inner) {
				lines = append(lines, line+" promoted")
			}
		}
	}
	return lines
}
