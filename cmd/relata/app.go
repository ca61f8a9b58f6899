package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync/atomic"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/mark"
)

// app is what the commands share.
type app struct {
	out, log io.Writer
	json     bool
	verbose  bool
	file     string
	// overrides put the flags that were given on top of the file and the environment.
	overrides []func(*config.Config)
	// began is set once the command line has been understood.
	began bool
	// waiting is the workspace's Waiting, and showing is set while progress shows it.
	waiting func() string
	showing atomic.Bool
}

func (a *app) globalFlags(root *cobra.Command) {
	f := root.PersistentFlags()
	f.BoolVar(&a.json, "json", false, "print one JSON value")
	f.BoolVar(&a.verbose, "verbose", false, "log stages, model calls, commits and copies to standard error")
	f.StringVar(&a.file, "config", "", "the settings `file` (default relata.yaml, if there is one)")
	setting(a, f, f.StringVar, "workspace", "the workspace's `folder` (default .relata)", func(c *config.Config) *string { return &c.Workspace })
	setting(a, f, f.StringVar, "store", "the `store` to query: sqlite or neo4j (remembered)", func(c *config.Config) *string { return &c.Store })
	setting(a, f, f.StringVar, "schema", "the schema `file`, or none (remembered)", func(c *config.Config) *string { return &c.Schema })
	setting(a, f, f.StringVar, "samples", "a `file` of labelled texts, or none (remembered)", func(c *config.Config) *string { return &c.Samples })
	setting(a, f, f.StringVar, "guidelines", "a `file` or folder of guidelines, or none (remembered)", func(c *config.Config) *string { return &c.Guidelines })
	setting(a, f, f.StringVar, "model", "the model's `name` (default $RELATA_MODEL)", func(c *config.Config) *string { return &c.Model.Name })
}

// setting declares a flag that overrides a field of the settings.
func setting[T any](a *app, f *pflag.FlagSet, declare func(*T, string, T, string), name, usage string, field func(*config.Config) *T) {
	var value, zero T
	declare(&value, name, zero, usage)
	a.overrides = append(a.overrides, func(c *config.Config) {
		if f.Changed(name) {
			*field(c) = value
		}
	})
}

func usagef(format string, args ...any) error {
	return mark.As(relata.ErrUsage, fmt.Errorf(format, args...))
}

// action is the body of a command.
type action func(ctx context.Context, w *relata.Workspace, args []string) error

// settings reads the file and the environment, and puts the flags on top.
func (a *app) settings() (config.Config, error) {
	a.began = true
	if a.verbose {
		slog.SetDefault(slog.New(slog.NewTextHandler(a.log, &slog.HandlerOptions{Level: slog.LevelDebug})))
	}
	settings, err := config.Load(a.file)
	if err != nil {
		return settings, mark.As(relata.ErrUsage, err)
	}
	for _, override := range a.overrides {
		override(&settings)
	}
	return settings, nil
}

// command makes a command that runs with the workspace open.
func (a *app) command(use, short string, args cobra.PositionalArgs, do action) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short,
		Args: func(command *cobra.Command, given []string) error {
			if err := args(command, given); err != nil {
				return fmt.Errorf("%w; usage: relata %s", err, use)
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) (err error) {
			settings, err := a.settings()
			if err != nil {
				return err
			}
			w, err := relata.Open(settings)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, w.Close()) }()
			w.Notice = func(message string) { a.say("%s", message) }
			a.waiting = w.Waiting
			defer a.explainWaits()()
			return do(command.Context(), w, args)
		},
	}
}
