package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
)

func (a *app) train() *cobra.Command {
	var dir string
	var options relata.TrainOptions
	command := a.command("train --out DIR", "Train a reader that needs no language model", cobra.NoArgs,
		func(ctx context.Context, w *relata.Workspace, _ []string) error {
			options.Progress = a.trainingProgress()
			made, err := w.Train(ctx, dir, options)
			if err != nil {
				return err
			}
			return a.show(made, func(p printer) { printTrained(p, made, dir) })
		})
	command.Long = `Fine-tunes a pretrained encoder on the samples, and on what the model has read in this workspace as people's
decisions have corrected it. If it is interrupted, the same command continues.`
	command.Example = "  relata train --samples samples.jsonl --out reader\n  relata ingest docs --reader reader"
	f := command.Flags()
	f.StringVar(&dir, "out", "", "the `folder` to write to")
	f.StringVar(&options.Encoder, "encoder", "", "a `name` on Hugging Face, or a folder (default by the texts' language)")
	f.IntVar(&options.Epochs, "epochs", 0, "make `N` passes over the texts (default by their length)")
	f.BoolVar(&options.Reviewed, "reviewed", false, "leave out the readings that nobody has confirmed")
	f.StringVar(&options.Python, "python", "", "a Python `program` that has PyTorch (default: one is set up in the cache)")
	return command
}

// trainingProgress writes a line for each epoch, and one now and then between them.
func (a *app) trainingProgress() func(relata.TrainProgress) {
	var started, due time.Time
	var from float64
	return func(p relata.TrainProgress) {
		switch now := time.Now(); {
		case p.F1 != nil:
			a.say("Epoch %d of %d: held-out F1 %.2f.", p.Epoch, p.Epochs, *p.F1)
		case started.IsZero():
			started, due, from = now, now.Add(10*time.Second), p.Done
		case now.After(due):
			due = now.Add(time.Minute)
			left := now.Sub(started).Minutes() * (1 - p.Done) / (p.Done - from)
			a.say("%3.0f%%, about %s left", 100*p.Done, count(int(left)+1, "minute"))
		}
	}
}

func printTrained(p printer, made relata.Trained, dir string) {
	const fewTriples = 50
	p.line("Trained %s for %s.", made.Encoder, count(made.Epochs, "epoch"))
	p.line("Texts: %s labelled, %s confirmed by decisions, %s unreviewed.", number(made.Labelled),
		number(made.Confirmed), number(made.Unreviewed))
	s := made.HeldOut
	p.line("On %s held out: F1 %.2f, precision %.2f, recall %.2f, at a confidence of %.2f or more.",
		count(made.HeldOutTexts, "text"), s.F1, s.Precision, s.Recall, made.Threshold)
	if made.Unreviewed > 0 {
		p.line("Where nobody has reviewed them, that is agreement with the model, not with the truth.")
	}
	if s.Gold < fewTriples {
		p.line("Those have only %s, so the score and the confidences are rough.", count(s.Gold, "triple"))
	}
	if made.Quantised {
		p.line("It is quantised to 8 bits; F1 was %.2f before.", made.FloatF1)
	} else {
		p.line("It is not quantised, as that cost too much F1.")
	}
	p.line("Read with it: relata ingest PATH --reader %s", dir)
}
