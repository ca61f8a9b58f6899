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
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range listed {
		if !slices.Contains(offered, line) {
			t.Errorf("%s promises what is gone or changed: %s", path, line)
		}
	}
	for _, line := range offered {
		if !*extend && !slices.Contains(listed, line) {
			t.Errorf("%s lacks %s; if it is to last, run this test with -promise", path, line)
		}
	}
	if all := slices.Compact(slices.Sorted(slices.Values(append(listed, offered...)))); *extend {
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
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
