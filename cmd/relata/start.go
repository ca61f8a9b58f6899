package main

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
)

func (a *app) startFlags(command *cobra.Command, options *relata.StartOptions, dir *string) {
	f := command.Flags()
	f.IntVar(&options.Passages, "passages", 20, "have the model read `N` varied passages")
	f.StringVar(dir, "out", ".", "the `folder` for the files")
	a.extractFlags(f)
	a.corpusFlags(f)
	budgetFlags(command, &options.MaxTokens, &options.MaxCost)
}

func (a *app) initialise() *cobra.Command {
	var options relata.StartOptions
	var dir string
	command := a.command("init [PATH...]", "Propose a schema and guidelines from your documents, or write starters",
		cobra.ArbitraryArgs, func(ctx context.Context, w *relata.Workspace, paths []string) error {
			advance, stop := a.textProgress(options.Passages)
			options.Each = advance
			made, err := w.Init(ctx, dir, paths, options)
			if stop(); err != nil {
				return err
			}
			if len(paths) == 0 {
				return a.written(made, "These are starters to edit. `relata init PATH` proposes them from your documents instead.")
			}
			return a.written(made,
				"Edit them. Then `relata label PATH` drafts samples, and `relata ingest PATH` builds the graph.")
		})
	command.Example = `  relata init docs --goal "who supplies whom, at what price and on what terms"`
	command.Flags().StringVar(&options.Goal, "goal", "", "a `sentence` on what you want from the graph")
	a.startFlags(command, &options, &dir)
	return command
}

func (a *app) label() *cobra.Command {
	var options relata.StartOptions
	var dir string
	command := a.command("label [PATH...]", "Draft labels for you to correct; without a path, make samples of them",
		cobra.ArbitraryArgs, func(ctx context.Context, w *relata.Workspace, paths []string) error {
			// No reader takes this extension, so an ingest of the folder passes over the file.
			sheet := filepath.Join(dir, "labels.draft")
			if len(paths) == 0 {
				made, err := w.Label(ctx, sheet, filepath.Join(dir, "samples.jsonl"), filepath.Join(dir, "heldout.jsonl"))
				if err != nil {
					return err
				}
				return a.written(made, "Give samples.jsonl to --samples, and score it with `relata eval heldout.jsonl`.")
			}
			advance, stop := a.textProgress(options.Passages)
			options.Each = advance
			made, err := w.Draft(ctx, sheet, paths, options)
			if stop(); len(made.Files) == 0 {
				return err
			}
			return errors.Join(err, a.written(made, "Correct it in a text editor, and then run `relata label` without a path."))
		})
	command.Example = "  relata label docs --passages 40\n  $EDITOR labels.draft\n  relata label"
	a.readerFlag(command.Flags())
	a.startFlags(command, &options, &dir)
	return command
}

func (a *app) written(made relata.Written, next string) error {
	return a.show(made, func(p printer) {
		from := ""
		if made.Passages > 0 {
			from = ", from " + count(made.Passages, "passage")
		}
		p.line("Wrote %s%s.", strings.Join(made.Files, ", "), from)
		if made.Calls > 0 {
			p.line("%s", usageWords(made.Usage))
		}
		p.line("%s", next)
	})
}
