package main

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
)

func (a *app) why() *cobra.Command {
	var sources int
	command := a.command("why ID | SUBJECT PREDICATE OBJECT", "Show how the extractor reached a fact", namesAFact,
		func(ctx context.Context, w *relata.Workspace, args []string) error {
			fact, traces, err := w.Trace(ctx, namedFact(args), sources)
			if err != nil {
				return err
			}
			result := struct {
				Fact   graph.Fact    `json:"fact"`
				Traces []graph.Trace `json:"traces"`
			}{fact, traces}
			return a.show(result, func(p printer) {
				if p.fact("", fact); len(traces) == 0 {
					p.line("No model read it: it was imported or added.")
				}
				for _, trace := range traces {
					p.trace(trace)
				}
			})
		})
	command.Flags().IntVar(&sources, "sources", 3, "show the readings of at most `N` documents")
	return command
}

func (p printer) trace(trace graph.Trace) {
	r, t := trace.Reading, trace.Reading.Trajectory
	if t.Strategy == extract.Patterns {
		p.line("\nIn %s, read by the samples' patterns:", trace.Document)
	} else {
		p.line("\nIn %s, read by %s with the strategy %s:", trace.Document, t.Model, t.Strategy)
	}
	if r.Escalated {
		p.line("  The local reader doubted this chunk, so it went to the agent.")
	}
	list := func(title string, items []string) {
		if len(items) > 0 {
			p.line("  %s: %s", title, flat(strings.Join(items, "; ")))
		}
	}
	list("Samples shown", t.Samples)
	list("Guidelines shown", t.Guidelines)
	list("Memories shown", t.Memories)
	list("Known entities", t.Known)
	for i, turn := range t.Turns {
		switch {
		case turn.Tool != "":
			p.line("  %d. Called %s(%q)", i+1, turn.Tool, turn.Query)
		case turn.Relations != nil:
			p.line("  %d. Found the relations %s", i+1, flat(strings.Join(turn.Relations, "; ")))
		default:
			p.line("  %d. Offered %s", i+1, count(turn.Offered, "triple"))
		}
		for _, detail := range [][2]string{{"note", turn.Note}, {"thought", turn.Thought}, {"saw", turn.Observation}} {
			if detail[1] != "" {
				p.line("     %s: %s", detail[0], detail[1])
			}
		}
	}
	p.line("  The checks kept %s.", count(len(r.Claims), "triple"))
	for _, reason := range slices.Sorted(maps.Keys(r.Rejected)) {
		p.line("  They rejected %d: %s.", r.Rejected[reason], reason)
		for _, rejection := range r.Rejections {
			if rejection.Reason == reason {
				p.line("     %s", flat(rejection.Offered))
			}
		}
	}
	p.line("  %s", usageWords(r.Usage))
}
