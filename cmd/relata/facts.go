package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

func (a *app) facts() *cobra.Command {
	var limit int
	var conflicts bool
	var stances stanceFlag
	command := a.command("facts", "List facts with their evidence",
		cobra.NoArgs, func(ctx context.Context, w *relata.Workspace, _ []string) error {
			if limit < 1 {
				return usagef("--limit must be at least 1; `relata export` gives every fact")
			}
			facts, err := firstFacts(ctx, w, conflicts, stances, limit+1)
			if err != nil {
				return err
			}
			result := struct {
				Facts []graph.Fact `json:"facts"`
				Cut   bool         `json:"cut"`
			}{facts[:min(limit, len(facts))], len(facts) > limit}
			return a.show(result, func(p printer) {
				for _, f := range result.Facts {
					p.fact("", f)
				}
				if len(facts) == 0 {
					p.line("There are none.")
				} else if result.Cut {
					p.line("These are the first %s; raise --limit for more.", number(limit))
				}
			})
		})
	command.Flags().IntVar(&limit, "limit", 50, "show at most `N` facts")
	command.Flags().BoolVar(&conflicts, "conflicts", false, "only facts that have a rival where the schema allows one object")
	stances.declare(command)
	a.thresholdFlag(command.Flags(), listThreshold)
	command.MarkFlagsMutuallyExclusive("conflicts", "min-confidence")
	return command
}

func firstFacts(ctx context.Context, w *relata.Workspace, conflicts bool, stances stanceFlag, n int) ([]graph.Fact, error) {
	if conflicts {
		return w.Conflicts(ctx)
	}
	facts := []graph.Fact{}
	for f, err := range w.Statements(ctx, stances.chosen()...) {
		if err != nil {
			return nil, err
		}
		if facts = append(facts, f); len(facts) == n {
			break
		}
	}
	return facts, nil
}

type stanceFlag []string

func (s *stanceFlag) declare(command *cobra.Command) {
	command.Flags().StringSliceVar((*[]string)(s), "stance", nil,
		"the `stances` wanted: asserted (the default), denied, planned, conditional, claimed, or all")
}

func (s stanceFlag) chosen() (stances []graph.Stance) {
	for _, word := range s {
		if word = strings.ToLower(strings.TrimSpace(word)); word == "all" {
			return append(graph.Unasserted(), graph.Asserted)
		}
		stances = append(stances, graph.Stance(word))
	}
	return stances
}
