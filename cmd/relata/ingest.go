package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/remote/temporal"
)

func (a *app) ingest() *cobra.Command {
	options := relata.RunOptions{Stdin: os.Stdin}
	var watch bool
	var place temporal.Place
	command := a.command("ingest PATH...", "Read files, folders, URLs or standard input (-), and sync the graph with them",
		cobra.MinimumNArgs(1), a.withWorkers(&place, &options, func(ctx context.Context, w *relata.Workspace, paths []string) error {
			if watch {
				a.say("Watching for changes. Ctrl-C stops.")
				return w.Watch(ctx, paths, options, func(r relata.Report, err error) {
					if err := a.report(r, err); err != nil {
						a.warn("%v", err)
					}
				})
			}
			update, stop := a.progress()
			options.Progress = update
			r, err := w.Ingest(ctx, paths, options)
			stop()
			return a.report(r, err)
		}))
	command.Example = "  relata ingest docs --schema schema.yaml --dry-run\n  relata ingest docs --schema schema.yaml --max-tokens 500000"
	f := command.Flags()
	a.runFlags(f, &options)
	a.corpusFlags(f)
	a.coordinatorFlags(f, &place)
	f.BoolVar(&options.IndexOnly, "index-only", false, "index the text for search and questions, but read no facts; needs no model")
	f.IntVar(&options.Sample, "sample", 0, "read only `N` chunks, show their facts, and project the whole run")
	f.BoolVar(&options.KeepMissing, "keep-missing", false, "keep documents whose files are gone")
	f.BoolVarP(&options.Yes, "yes", "y", false, "allow most of the corpus to be removed")
	f.BoolVar(&watch, "watch", false, "keep running, and sync whenever the files change")
	f.StringVar(&options.StdinName, "name", "", "a file `name` for standard input; its extension gives the format")
	return command
}

// runFlags are those of every command that has the model read chunks.
func (a *app) runFlags(f *pflag.FlagSet, options *relata.RunOptions) {
	a.readerFlag(f)
	a.thresholdFlag(f, graphThreshold)
	a.escalateFlag(f)
	a.extractFlags(f)
	f.BoolVar(&options.DryRun, "dry-run", false, "estimate chunks, calls, tokens and cost; call no model")
	f.IntVar(&options.MaxTokens, "max-tokens", 0, "never spend more than `N` tokens")
	f.Float64Var(&options.MaxCost, "max-cost", 0, "never spend more than this `amount`; needs model.prices")
}

func (a *app) readerFlag(f *pflag.FlagSet) {
	setting(a, f, f.StringVar, "reader",
		"the `reader`: agent (default), or with no model, patterns or a folder that train wrote (remembered)",
		func(c *config.Config) *string { return &c.Extract.Reader })
}

func (a *app) extractFlags(f *pflag.FlagSet) {
	setting(a, f, f.StringVar, "strategy", "the `way` to read: auto (default), direct, staged, cot, react or student", func(c *config.Config) *string { return &c.Extract.Strategy })
	a.concurrencyFlag(f)
}

func (a *app) concurrencyFlag(f *pflag.FlagSet) {
	setting(a, f, f.IntVar, "concurrency", "read `N` chunks at once (default 8)", func(c *config.Config) *int { return &c.Extract.Concurrency })
}

func (a *app) corpusFlags(f *pflag.FlagSet) {
	setting(a, f, f.StringArrayVar, "include", "read only files that match the `pattern`; may be repeated", func(c *config.Config) *[]string { return &c.Corpus.Include })
	setting(a, f, f.StringArrayVar, "exclude", "skip files that match the `pattern`; may be repeated", func(c *config.Config) *[]string { return &c.Corpus.Exclude })
	setting(a, f, f.StringArrayVar, "text-field", "the `field` of a row that holds its text (default text); may be repeated", func(c *config.Config) *[]string { return &c.Corpus.TextFields })
	setting(a, f, f.StringVar, "id-field", "the `field` of a row that holds its id (default id)", func(c *config.Config) *string { return &c.Corpus.IDField })
	setting(a, f, f.IntVar, "chunk-size", "the most `bytes` in a chunk (default 4000)", func(c *config.Config) *int { return &c.Corpus.ChunkSize })
	setting(a, f, f.StringVar, "ocr-language", "Tesseract's `name` for the language of scans, such as deu or eng+fra (default eng)", func(c *config.Config) *string { return &c.Corpus.OCRLanguage })
	a.encodingFlag(f)
}

func (a *app) encodingFlag(f *pflag.FlagSet) {
	setting(a, f, f.StringVar, "encoding", "the `name` of the encoding of text that is not UTF-8, such as windows-1252", func(c *config.Config) *string { return &c.Corpus.Encoding })
}
