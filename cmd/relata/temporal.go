package main

import (
	"context"
	"log/slog"

	"github.com/spf13/pflag"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/remote/temporal"
)

// window is how many chunks a coordinator has out at once, unless it is told.
const window = 256

func temporalFlags(f *pflag.FlagSet, place *temporal.Place, usage string) {
	f.StringVar(&place.Address, "temporal", "", usage)
	f.StringVar(&place.Namespace, "temporal-namespace", "", "Temporal's `namespace` (default $TEMPORAL_NAMESPACE, or default)")
	f.StringVar(&place.Queue, "temporal-queue", "relata", "the `name` of Temporal's task queue")
}

func (a *app) coordinatorFlags(f *pflag.FlagSet, place *temporal.Place) {
	temporalFlags(f, place, "have workers read the chunks, 256 at once by default, through Temporal at `HOST:PORT`")
	a.overrides = append(a.overrides, func(c *config.Config) {
		if place.Address != "" && c.Extract.Concurrency == 0 {
			c.Extract.Concurrency = window
		}
	})
}

// dial connects, and counts the workers, which also shows whether the namespace exists.
func (a *app) dial(ctx context.Context, place temporal.Place) (_ *temporal.Queue, workers int, _ error) {
	if err := place.Check(); err != nil {
		return nil, 0, mark.As(relata.ErrUsage, err)
	}
	queue, err := temporal.Dial(ctx, place, slog.NewTextHandler(a.log, &slog.HandlerOptions{Level: slog.LevelWarn}))
	if err != nil {
		return nil, 0, err
	}
	if workers, err = queue.Workers(ctx); err != nil {
		queue.Close()
		return nil, 0, err
	}
	return queue, workers, nil
}

// withWorkers has workers read an action's chunks, if a server was named.
func (a *app) withWorkers(place *temporal.Place, options *relata.RunOptions, do action) action {
	return func(ctx context.Context, w *relata.Workspace, args []string) error {
		if place.Address == "" || options.DryRun || options.IndexOnly {
			return do(ctx, w, args)
		}
		queue, workers, err := a.dial(ctx, *place)
		if err != nil {
			return err
		}
		defer queue.Close()
		if workers == 0 {
			a.say("No worker is on queue %q yet. Chunks will wait for `relata worker --temporal %s`.", place.Queue, place.Address)
		}
		w.Queue = queue
		return do(ctx, w, args)
	}
}
