package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/internal/serve/mcp"
)

func (a *app) mcp() *cobra.Command {
	var options mcp.Options
	command := a.command("mcp", "Offer the graph to an assistant, as MCP tools over standard input and output",
		cobra.NoArgs, func(ctx context.Context, w *relata.Workspace, _ []string) error {
			if options.Ask.MaxTokens < 0 || options.Ask.MaxCost < 0 {
				return usagef("--max-tokens and --max-cost cannot be negative")
			}
			options.Version = buildVersion()
			a.say("Relata is serving MCP on standard input and output.")
			return mcp.Serve(ctx, w, options, os.Stdin, a.out)
		})
	command.Example = "  relata mcp --workspace /srv/corpus/.relata"
	f := command.Flags()
	f.BoolVar(&options.Decisions, "allow-decisions", false, "add the tools that correct the graph: decide and undo")
	f.IntVar(&options.Ask.MaxTokens, "max-tokens", 0, "spend at most `N` tokens on each call of ask")
	f.Float64Var(&options.Ask.MaxCost, "max-cost", 0, "spend at most this `amount` on each call of ask")
	return command
}
