package promised

import (
	"fmt"
	"go/types"
	"strings"
)

// hidden stands for any type that other programs cannot name, and which may therefore move or be renamed.
const hidden = "internal"

// write spells a type as Go does, but without aliases and the names of parameters, which no caller depends on.
func (d describer) write(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return d.named(t)
	case *types.Basic:
		return types.Typ[t.Kind()].Name() // byte is uint8
	case *types.Pointer:
		return "*" + d.write(t.Elem())
	case *types.Slice:
		return "[]" + d.write(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), d.write(t.Elem()))
	case *types.Map:
		return "map[" + d.write(t.Key()) + "]" + d.write(t.Elem())
	case *types.Chan:
		kinds := map[types.ChanDir]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}
		return kinds[t.Dir()] + d.write(t.Elem())
	case *types.Signature:
		return "func" + d.signature(t)
	case *types.Struct:
		return "struct{" + strings.Join(d.fields("", t), "; ") + "}"
	case *types.Interface:
		var methods []string
		for method := range t.Methods() {
			methods = append(methods, method.Name()+d.signature(method.Signature()))
		}
		return "interface{" + strings.Join(methods, "; ") + "}"
	case *types.TypeParam:
		return fmt.Sprintf("T%d(%s)", t.Index(), t.Constraint())
	default:
		return t.String()
	}
}

func (d describer) named(t *types.Named) string {
	name := d.names[t.Origin()]
	switch {
	case name != "":
	case d.owns(t):
		return hidden
	case t.Obj().Pkg() == nil:
		name = t.Obj().Name()
	default:
		name = t.Obj().Pkg().Path() + "." + t.Obj().Name()
	}
	var arguments []string
	for argument := range t.TypeArgs().Types() {
		arguments = append(arguments, d.write(argument))
	}
	if len(arguments) > 0 {
		name += "[" + strings.Join(arguments, ", ") + "]"
	}
	return name
}

func (d describer) signature(f *types.Signature) string {
	parameters, results := d.tuple(f.Params()), d.tuple(f.Results())
	if last := len(parameters) - 1; f.Variadic() {
		parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
	}
	text := "(" + strings.Join(parameters, ", ") + ")"
	if len(results) > 0 {
		text += " (" + strings.Join(results, ", ") + ")"
	}
	return text
}

func (d describer) tuple(t *types.Tuple) (list []string) {
	for v := range t.Variables() {
		list = append(list, d.write(v.Type()))
	}
	return list
}
