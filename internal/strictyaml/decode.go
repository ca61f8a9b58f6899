package strictyaml

import (
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/relata/relata/internal/text/names"
)

// Decode fills what target points to, matching keys to the fields' yaml tags. A field of type Node is left for the
// caller to interpret.
func (n Node) Decode(target any) error {
	return n.decode(reflect.ValueOf(target).Elem(), "the value")
}

func (n Node) decode(v reflect.Value, key string) error {
	switch {
	case v.Type() == reflect.TypeFor[Node]():
		v.Set(reflect.ValueOf(n))
	case n.Empty():
	case v.Kind() == reflect.Struct:
		return n.decodeStruct(v)
	case v.Kind() == reflect.Map:
		return n.decodeMap(v)
	case v.Kind() == reflect.Slice:
		return n.decodeList(v, key)
	case v.Kind() == reflect.Interface:
		return n.decodeAny(v, key)
	case n.IsList() || n.IsMapping():
		return n.Errorf("%s takes one value, not a list or keys; quote text that has brackets or a colon", key)
	default:
		return n.decodeScalar(v, key)
	}
	return nil
}

func (n Node) decodeStruct(v reflect.Value) error {
	entries, err := n.Entries()
	if err != nil {
		return err
	}
	for _, entry := range entries {
		key := entry.Key.Text()
		index := slices.IndexFunc(fields(v.Type()), func(f reflect.StructField) bool { return f.Tag.Get("yaml") == key })
		if index < 0 {
			return entry.Key.Errorf("unknown key %q%s", key, advise(v.Type(), key))
		}
		if err := entry.Value.decode(v.FieldByIndex(fields(v.Type())[index].Index), key); err != nil {
			return err
		}
	}
	return nil
}

// fields lists what a file may set in a struct.
func fields(t reflect.Type) []reflect.StructField {
	if t.Kind() != reflect.Struct {
		return nil
	}
	return slices.DeleteFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool {
		return f.Tag.Get("yaml") == "" || f.Tag.Get("yaml") == "-"
	})
}

// advise says what to write instead of an unknown key.
func advise(t reflect.Type, key string) string {
	var keys []string
	for _, field := range fields(t) {
		keys = append(keys, field.Tag.Get("yaml"))
		for _, inner := range fields(field.Type) {
			if inner.Tag.Get("yaml") == key {
				return "; indent it under " + field.Tag.Get("yaml") + ":"
			}
		}
	}
	if suggestion := names.Suggest(key, keys); suggestion != "" {
		return suggestion
	}
	return "; the keys here are " + strings.Join(keys, ", ")
}

func (n Node) decodeMap(v reflect.Value) error {
	entries, err := n.Entries()
	if err != nil {
		return err
	}
	v.Set(reflect.MakeMap(v.Type()))
	for _, entry := range entries {
		item := reflect.New(v.Type().Elem()).Elem()
		if err := entry.Value.decode(item, entry.Key.Text()); err != nil {
			return err
		}
		v.SetMapIndex(reflect.ValueOf(entry.Key.Text()), item)
	}
	return nil
}

func (n Node) decodeList(v reflect.Value, key string) error {
	// Commas within braces belong to a glob pattern.
	if text := n.Text(); strings.Contains(text, ",") && !strings.Contains(text, "{") {
		return n.Errorf("%s takes a list; write it in square brackets, as in [a, b]", key)
	}
	items := n.Items()
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		if item.Empty() && v.Type().Elem().Kind() != reflect.Interface {
			return item.Errorf("%s has an empty item; fill it in or remove it", key)
		}
		if err := item.decode(v.Index(i), key); err != nil {
			return err
		}
	}
	return nil
}

// decodeAny yields only what JSON can hold.
func (n Node) decodeAny(v reflect.Value, key string) error {
	var target any = new(string)
	switch {
	case n.IsMapping():
		target = new(map[string]any)
	case n.IsList():
		target = new([]any)
	case n.node.Tag == "!!bool":
		target = new(bool)
	case n.node.Tag == "!!int":
		target = new(int)
	case n.node.Tag == "!!float":
		target = new(float64)
	}
	decoded := reflect.ValueOf(target).Elem()
	err := n.decode(decoded, key)
	v.Set(decoded)
	return err
}

var curlyQuoted = regexp.MustCompile(`^[“‘„][^“”‘]*[”’“]$`)

func (n Node) decodeScalar(v reflect.Value, key string) error {
	text := n.Text()
	if n.node.Style == 0 && curlyQuoted.MatchString(text) {
		return n.Errorf("%s is in curly quotes; use straight ones, or none", key)
	}
	switch target := v.Addr().Interface().(type) {
	case *string:
		*target = text
	case *bool:
		*target = slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(text))
		if !*target && !slices.Contains([]string{"false", "no", "off"}, strings.ToLower(text)) {
			return n.Errorf("%s must be true or false, not %q", key, text)
		}
	case *int:
		number, err := strconv.Atoi(strings.ReplaceAll(text, "_", ""))
		if *target = number; err != nil {
			return n.Errorf("%s must be a whole number in plain digits, not %q", key, text)
		}
	case *float64:
		number, err := strconv.ParseFloat(text, 64)
		if *target = number; err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return n.Errorf("%s must be a plain number such as 0.5, not %q", key, text)
		}
	case *time.Duration:
		duration, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
		if *target = duration; err != nil {
			return n.Errorf("%s must be a time with its unit, such as 90s or 5m, not %q", key, text)
		}
	default:
		return n.Errorf("%s cannot be set from a file", key)
	}
	return nil
}
