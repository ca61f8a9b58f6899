package mcp_test

import (
	"encoding/json"
	"testing"

	"github.com/relata/relata/internal/dev/promised"
	"github.com/relata/relata/internal/serve/mcp"
)

func TestEveryToolAndFieldIsPromised(t *testing.T) {
	listed, err := connect(t, workspace(t), mcp.Options{Decisions: true}).session.ListTools(t.Context(), nil)
	must(t, err)
	encoded, err := json.Marshal(listed.Tools)
	must(t, err)
	var tools []struct {
		Name                      string
		InputSchema, OutputSchema promised.Schema
	}
	must(t, json.Unmarshal(encoded, &tools))
	var lines []string
	for _, tool := range tools {
		lines = append(append(lines, tool.Name), tool.InputSchema.Fields(tool.Name+" takes ")...)
		lines = append(lines, tool.OutputSchema.Fields(tool.Name+" gives ")...)
	}
	promised.Check(t, "../../../api/mcp.txt", lines)
}
