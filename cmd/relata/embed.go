package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
)

func (a *app) embed() *cobra.Command {
	return a.command("embed", "Give the chunks vectors, so that passages are also found by meaning", cobra.NoArgs,
		func(ctx context.Context, w *relata.Workspace, _ []string) error {
			done, err := w.Embed(ctx)
			if err != nil && done.Chunks == 0 {
				return err
			}
			return errors.Join(err, a.show(done, func(p printer) {
				if done.Usage.Calls == 0 {
					p.line("Embedded %s.", count(done.Chunks, "chunk"))
				} else {
					p.line("Embedded %s: %s.", count(done.Chunks, "chunk"), usageWords(done.Usage))
				}
			}))
		})
}
