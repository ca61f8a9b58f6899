// Package load reads the files that tell the extractor what to look for: the schema, samples and guidelines.
package load

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/strictyaml"
	"github.com/relata/relata/internal/text/value"
)

// schemaLine matches the start of DuIE's schema lines, bare or in a list. They are told by content, because DuIE
// itself ships them in a file named .json.
var schemaLine = regexp.MustCompile(`^\s*(?:\[\s*\{|\{\s*"(?:predicate|subject_type|object_type)")`)

// Schema reads YAML, JSON or DuIE's schema lines. An object type that names a kind of value comes back as exactly
// that graph.Kind, and is not among the Types.
func Schema(path string) (graph.Schema, error) {
	text, err := strictyaml.ReadText(path, strictyaml.MaxBytes)
	if err != nil {
		return graph.Schema{}, err
	}
	extension := strings.ToLower(filepath.Ext(path))
	if extension == ".jsonl" || schemaLine.MatchString(text) {
		return schemaFromLines(path, text)
	}
	if json.Valid([]byte(text)) {
		text = jsonAsYAML(text)
	}
	schema, err := strictyaml.Parse(path, 1, text, schemaFromYAML)
	if err == nil && len(schema.Types)+len(schema.Relations) == 0 {
		err = fmt.Errorf("%s declares no types and no relations; for open extraction, give no schema", path)
	}
	return schema, err
}

var jsonEscape = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|\\.`)

// jsonAsYAML rewrites the parts of valid JSON that the YAML parser refuses: tabs, surrogate pairs and \/.
func jsonAsYAML(text string) string {
	return jsonEscape.ReplaceAllStringFunc(strings.ReplaceAll(text, "\t", " "), func(escape string) string {
		var plain string
		if (len(escape) == 2 && escape != `\/`) || json.Unmarshal([]byte(`"`+escape+`"`), &plain) != nil {
			return escape
		}
		return plain
	})
}

// objectType tells values from entities: Date is a value unless some relation has it as its subject.
func objectType(name string, subjectTypes map[string]bool) (spelt string, isValue bool) {
	if kind, ok := value.KindOf(name); ok && !subjectTypes[name] {
		return string(kind), true
	}
	return name, false
}
