package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

func (a *app) changes() *cobra.Command {
	var limit int
	command := a.command("changes", "Show the facts that the latest runs and decisions gained, lost or ended",
		cobra.NoArgs, func(ctx context.Context, w *relata.Workspace, _ []string) error {
			all, err := w.Changes(ctx, limit)
			if err != nil {
				return err
			}
			return a.show(struct {
				Changes []graph.Changes `json:"changes"`
			}{all}, func(p printer) {
				if len(all) == 0 {
					p.line("No run or decision has changed the graph yet.")
				}
				for i, c := range all {
					if i > 0 {
						p.line("")
					}
					p.entry(c)
				}
			})
		})
	command.Flags().IntVar(&limit, "limit", 5, "show the latest `N` runs and decisions")
	return command
}

func (p printer) entry(c graph.Changes) {
	cause := "A run"
	if c.Undone {
		cause = fmt.Sprint("Undoing decision ", c.Decision)
	} else if c.Decision != 0 {
		cause = fmt.Sprint("Decision ", c.Decision)
	}
	p.line("%s  %s gained %s, lost %s and ended %s.", c.At.Local().Format(time.DateTime), cause,
		count(c.GainedCount, "fact"), number(c.LostCount), number(c.EndedCount))
	some(p, c.Gained, func(f graph.Fact) { p.fact("+ ", f) })
	some(p, c.Lost, func(f graph.Fact) { p.fact("- ", f) })
	some(p, c.Ended, func(e graph.Ending) {
		p.fact("~ ", e.After)
		for _, f := range e.Successors {
			p.fact("    followed by ", f)
		}
	})
}
