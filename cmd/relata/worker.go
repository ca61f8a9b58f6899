package main

import (
	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/remote/temporal"
)

func (a *app) worker() *cobra.Command {
	var place temporal.Place
	command := &cobra.Command{
		Use: "worker --temporal HOST:PORT", Short: "Read chunks for runs elsewhere that were given --temporal", Args: cobra.NoArgs,
		Example: "  relata worker --temporal localhost:7233 --concurrency 16",
		RunE: func(command *cobra.Command, _ []string) error {
			settings, err := a.settings()
			if err != nil {
				return err
			}
			// A worker that cannot reach a model would take tasks only to fail them. Each run names its own model.
			probe := settings.Model
			probe.Name = "any"
			if err = settings.Validate(); err == nil {
				_, err = llm.New(probe, 1)
			}
			if err != nil {
				return mark.As(relata.ErrUsage, err)
			}
			settings = settings.WithDefaults()
			queue, _, err := a.dial(command.Context(), place)
			if err != nil {
				return err
			}
			defer queue.Close()
			a.say("Waiting for chunks on queue %q, %d at a time. Ctrl-C stops.", place.Queue, settings.Extract.Concurrency)
			return queue.Work(command.Context(), settings, func(message string) { a.say("%s", message) })
		},
	}
	temporalFlags(command.Flags(), &place, "the Temporal server's `HOST:PORT`")
	a.concurrencyFlag(command.Flags())
	return command
}
