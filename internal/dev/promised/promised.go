// Package promised holds tests to the lists in api/, which say what programs may rely on.
package promised

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

var extend = flag.Bool("promise", false, "add what is new to the lists in api/")

// Check requires what is offered today to be exactly what a list holds. The flag adds lines, and never removes one.
func Check(t *testing.T, path string, offered []string) {
	t.Helper()
	listed := read(t, path)
	for _, line := range missing(listed, offered) {
		t.Errorf("%s promises what is gone or changed: %s", path, line)
	}
	if !*extend {
		for _, line := range missing(offered, listed) {
			t.Errorf("%s lacks %s; if it is to last, run this test with -promise", path, line)
		}
		return
	}
	all := slices.Compact(slices.Sorted(slices.Values(append(listed, offered...))))
	if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) []string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' || r == '\r' })
}

// missing returns the wanted lines that are not present.
func missing(wanted, present []string) []string {
	return slices.DeleteFunc(slices.Clone(wanted), func(line string) bool { return slices.Contains(present, line) })
}

// Schema is as much of a JSON Schema as names its fields.
type Schema struct {
	Properties map[string]Schema
	Items      *Schema
}

// Fields lists the paths of a schema's fields, at any depth, after a prefix.
func (s Schema) Fields(prefix string) (paths []string) {
	if s.Items != nil {
		paths = s.Items.Fields(prefix)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		paths = append(append(paths, prefix+name), s.Properties[name].Fields(prefix+name+".")...)
	}
	return paths
}
