package main

import (
	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/remote"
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
			if err = settings.Validate(); err == nil {
				err = remote.Able(settings)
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
	setting(a, command.Flags(), command.Flags().StringVar, "reader",
		"this machine's copy of a trained reader's `folder`, for runs that use it; needs no model",
		func(c *config.Config) *string { return &c.Extract.Reader })
	return command
}
