package main

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
)

// fraction declares a flag for a setting in which 0 is a value.
func (a *app) fraction(f *pflag.FlagSet, name, usage string, field func(*config.Config) **float64) {
	value := f.Float64(name, 0, usage)
	a.overrides = append(a.overrides, func(c *config.Config) {
		if f.Changed(name) {
			*field(c) = value
		}
	})
}

const (
	graphThreshold = "keep claims below this `confidence`, from 0 to 1, out of the graph (remembered)"
	listThreshold  = "leave out what is below this `confidence`, from 0 to 1"
)

func (a *app) thresholdFlag(f *pflag.FlagSet, usage string) {
	a.fraction(f, "min-confidence", usage, func(c *config.Config) **float64 { return &c.Extract.MinConfidence })
}

func confidenceWords(confidence float64) []string {
	if confidence == 0 {
		return nil
	}
	return []string{fmt.Sprintf("confidence %.2f", confidence)}
}

func percent(part, whole int) string {
	return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(max(1, whole)))
}

func (a *app) escalateFlag(f *pflag.FlagSet) {
	a.fraction(f, "escalate", "have the agent read the chunks that a local reader doubts most, up to this `share`, "+
		"from 0 to 1 (remembered)", func(c *config.Config) **float64 { return &c.Extract.Escalate })
}

func splitWords(c graph.Cascade) string {
	return fmt.Sprintf("%s by the reader, %s by the agent (%s)", number(c.Local), number(c.Escalated),
		percent(c.Escalated, c.Local+c.Escalated))
}

func (p printer) cascade(c graph.Cascade) {
	p.line("Cascade    %s, of which %s in this run", splitWords(c), number(c.Sent))
	if saved := c.Saved; saved.Calls > 0 {
		p.line("Saved      about %s and %s tokens%s", count(saved.Calls, "call"),
			number(saved.InputTokens+saved.OutputTokens), costWords(saved))
	}
	if c.Capped {
		p.line("The cap was reached before the share; running again sends the next most doubted chunks.")
	}
}
