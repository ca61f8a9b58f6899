package main

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/relata/relata"
)

func (a *app) entity() *cobra.Command {
	var options relata.QueryOptions
	command := a.command("entity NAME", "Show an entity, why its names were joined, and its facts with their evidence",
		cobra.ExactArgs(1), func(ctx context.Context, w *relata.Workspace, args []string) error {
			profiles, err := w.Entity(ctx, args[0], options)
			if err != nil {
				return err
			}
			result := struct {
				Entities []relata.Profile `json:"entities"`
			}{profiles}
			return a.show(result, func(p printer) { p.profiles(profiles, "raise --limit") })
		})
	queryFlags(command.Flags(), &options, "facts (default 50)")
	return command
}

func queryFlags(f *pflag.FlagSet, options *relata.QueryOptions, limited string) {
	f.IntVar(&options.Limit, "limit", 0, "show at most `N` "+limited)
	f.IntVar(&options.Sources, "sources", 0, "quote at most `N` sources of each fact (default 3)")
}

// profiles prints entities. more says how to see the facts that were cut.
func (p printer) profiles(profiles []relata.Profile, more string) {
	for i, e := range profiles {
		if i > 0 {
			p.line("")
		}
		p.line("%s (%s)  [%s]", flat(e.Name), flat(e.Type), e.ID)
		for _, alias := range e.Aliases {
			p.line("  also %s: %s", flat(alias.Name), alias.Reason)
		}
		for _, match := range e.Matches {
			p.line("  matches your %s node %s", match.Label, flat(match.Key))
		}
		for _, f := range e.Facts {
			p.fact("  ", f)
		}
		if len(e.Facts) < e.TotalFacts {
			p.line("  Showing %s of %s; %s for more.", number(len(e.Facts)), count(e.TotalFacts, "fact"), more)
		}
		for _, f := range e.Unasserted {
			p.fact("  ", f)
		}
	}
}
