package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
)

func (a *app) distill() *cobra.Command {
	var dir string
	var options relata.DistillOptions
	command := a.command("distill --out DIR", "Write files for fine-tuning a small model", cobra.NoArgs,
		func(ctx context.Context, w *relata.Workspace, _ []string) error {
			made, err := w.Distill(ctx, dir, options)
			if err != nil {
				return err
			}
			return a.show(made, func(p printer) {
				p.line("Wrote %s to train.jsonl and %s to validation.jsonl in %s.", count(made.Training, "row"),
					number(made.Validation), dir)
				p.line("Texts: %s labelled, %s confirmed by decisions, %s unreviewed.", number(made.Labelled),
					number(made.Confirmed), number(made.Unreviewed))
			})
		})
	command.Example = "  relata distill --samples samples.jsonl --swaps 1 --out data\n  scripts/finetune data student"
	f := command.Flags()
	f.StringVar(&dir, "out", "", "the `folder` to write to")
	f.BoolVar(&options.Unreviewed, "unreviewed", false, "also take the readings that nobody has confirmed")
	f.BoolVar(&options.Rationales, "rationales", false, "put short thoughts, in mixed strategies, before the facts")
	f.IntVar(&options.Swaps, "swaps", 0, "add `N` copies of each training text, with other names")
	return command
}
