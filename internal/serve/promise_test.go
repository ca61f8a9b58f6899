package serve_test

import (
	"strings"
	"testing"

	"github.com/relata/relata/internal/dev/promised"
)

func TestEveryRouteAndFieldIsPromised(t *testing.T) {
	t.Parallel()
	type parameter struct{ Name, In string }
	document := fetch[struct {
		Paths      map[string]map[string]struct{ Parameters []parameter }
		Components struct{ Schemas map[string]promised.Schema }
	}](newSite(t, setup{}), "GET /openapi.json", nil)
	var lines []string
	for path, methods := range document.Paths {
		for method, operation := range methods {
			route := strings.ToUpper(method) + " " + path
			lines = append(lines, route)
			for _, p := range operation.Parameters {
				lines = append(lines, route+" "+p.In+" "+p.Name)
			}
		}
	}
	for name, schema := range document.Components.Schemas {
		lines = append(lines, schema.Fields("schema "+name+".")...)
	}
	promised.Check(t, "../../api/http.txt", lines)
}
