package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
)

// answerFlags are what ask and run share.
type answerFlags struct {
	steps         bool
	save, mapFile string
}

func (f *answerFlags) declare(a *app, command *cobra.Command) {
	setting(a, command.Flags(), command.Flags().StringVar, "gazetteer", "look places up in this `file`",
		func(c *config.Config) *string { return &c.Geo.Gazetteer })
	command.Flags().BoolVar(&f.steps, "steps", false, "show each step's value")
	command.Flags().StringVar(&f.save, "save", "", "save the program under a `name`")
	command.Flags().StringVar(&f.mapFile, "map", "",
		"write a map to this `file`: a page, or GeoJSON if it ends in .geojson")
}

func (a *app) answer(w *relata.Workspace, title string, answer graph.Answer, flags answerFlags) error {
	if err := a.show(answer, func(p printer) { p.answer(answer, flags.steps) }); err != nil {
		return err
	}
	switch {
	case answer.Map == nil && flags.mapFile != "":
		a.say("The answer has no map, so %s was not written.", flags.mapFile)
	case flags.mapFile != "":
		content := bytes.NewBuffer(answer.Map)
		if extension := strings.ToLower(filepath.Ext(flags.mapFile)); extension != ".geojson" && extension != ".json" {
			content = new(bytes.Buffer)
			if err := w.WriteMap(content, title, answer); err != nil {
				return err
			}
		}
		if err := os.WriteFile(flags.mapFile, content.Bytes(), 0o666); err != nil {
			return fmt.Errorf("write the map: %w", err)
		}
		a.say("Wrote the map to %s.", flags.mapFile)
	case answer.Map != nil && !a.json:
		a.say("To see the map, add --map map.html.")
	}
	return nil
}

// answerLines is the most items of an answer that are printed for people.
const answerLines = 200

func (p printer) answer(answer graph.Answer, steps bool) {
	switch answer.Outcome {
	case graph.NotInGraph:
		if answer.Usage.Calls > 0 {
			p.line("Not stated.")
		} else {
			p.line("Not in the graph.")
		}
	case graph.Unplanned:
		p.line("No answer: no reply passed the checks. Reword the question, or write a program for `relata run`.")
	case graph.Unclear:
		p.line("%s", flat(answer.Clarification.Question))
		for _, choice := range answer.Clarification.Choices {
			p.line("  %s", flat(choice))
		}
	}
	lines := valueLines(answer.Value)
	if answer.Table != nil {
		lines = tableLines(answer.Table)
	}
	for _, line := range lines[:min(len(lines), answerLines)] {
		p.line("%s", line)
	}
	if len(lines) > answerLines {
		p.line("and %s more; --json lists them all", number(len(lines)-answerLines))
	}
	if answer.Explanation != "" {
		p.line("\n%s", answer.Explanation)
	}
	if answer.Program != "" {
		p.line("\nProgram:")
		for i, line := range strings.Split(strings.TrimRight(answer.Program, "\n"), "\n") {
			p.line("  %s", line)
			for _, step := range answer.Steps {
				if steps && step.Line == i+1 {
					p.line("      # %s", stepWords(step))
				}
			}
		}
	}
	if len(answer.Evidence) > 0 {
		p.line("\nEvidence:")
		p.citations(answer.Evidence)
	}
	if len(answer.Notes) > 0 {
		p.line("\nNotes:")
		some(p, answer.Notes, func(note string) { p.line("  %s", flat(note)) })
	}
}

func (p printer) citations(citations []graph.Citation) {
	previous := 0
	some(p, citations, func(c graph.Citation) {
		if c.Number != previous {
			p.line("  %s", strings.TrimSpace(fmt.Sprintf("[%d] %s", c.Number, flat(c.Statement))))
		}
		previous = c.Number
		p.line("      \"%s\"  %s", flat(c.Quote), source(c.Evidence))
	})
}

func tableLines(table *graph.AnswerTable) []string {
	var b strings.Builder
	aligned := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{table.Columns}, table.Rows...) {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = flat(cell)
		}
		writeLine(aligned, "%s", strings.Join(cells, "\t"))
	}
	_ = aligned.Flush() // a Builder takes everything
	return strings.Split(strings.TrimSuffix(b.String(), "\n"), "\n")
}

func valueLines(value any) (lines []string) {
	switch v := value.(type) {
	case []string:
		for _, text := range v {
			lines = append(lines, flat(text))
		}
	case []graph.Triple:
		for _, t := range v {
			lines = append(lines, triple(graph.Fact{Subject: t.Subject, Predicate: t.Predicate, Object: t.Object}))
		}
	case []graph.Measure:
		for _, m := range v {
			lines = append(lines, flat(m.Name)+": "+strconv.FormatFloat(m.Value, 'f', -1, 64))
		}
	case float64:
		lines = []string{strconv.FormatFloat(v, 'f', -1, 64)}
	case bool:
		lines = []string{map[bool]string{true: "Yes", false: "No"}[v]}
	case string:
		lines = []string{v}
	}
	return lines
}

func stepWords(step graph.Step) string {
	lines := valueLines(step.Value)
	words := flat(strings.Join(lines, "; "))
	switch step.Value.(type) {
	case nil:
		words = "nothing"
	case float64, bool, string:
	default:
		if step.Size > len(lines) {
			words += "; and " + number(step.Size-len(lines)) + " more"
		}
	}
	if step.Cut {
		words += " (cut)"
	}
	return words
}
