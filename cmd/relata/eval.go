package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
)

type evalFlags struct {
	relata.EvalOptions
	limit, votes      int
	predictions, save string
	resume            bool
	minF1             float64
}

func (a *app) eval() *cobra.Command {
	var o evalFlags
	command := a.command("eval GOLD", "Score the extractor on labelled texts, or ask on labelled questions",
		cobra.ExactArgs(1),
		func(ctx context.Context, w *relata.Workspace, args []string) error {
			if questions, err := questionsIn(args[0]); err != nil {
				return err
			} else if questions != nil {
				return a.evalQuestions(ctx, w, questions, o)
			}
			return a.evalSamples(ctx, w, args[0], o)
		})
	command.Example = "  relata eval heldout.jsonl --min-f1 0.7\n  relata eval heldout.jsonl --without samples,memory"
	f := command.Flags()
	a.readerFlag(f)
	a.thresholdFlag(f, listThreshold)
	a.escalateFlag(f)
	a.extractFlags(f)
	setting(a, f, f.IntVar, "chunk-size", "the most `bytes` in a chunk (default 4000)",
		func(c *config.Config) *int { return &c.Corpus.ChunkSize })
	budgetFlags(command, &o.MaxTokens, &o.MaxCost)
	f.IntVar(&o.limit, "limit", 0, "take only the first `N`")
	f.IntVar(&o.votes, "votes", 1, "answer each question `N` times")
	a.tinyFlag(f)
	f.StringVar(&o.predictions, "predictions", "", "score this `file` of samples, matched by id, and call no model")
	f.StringVar(&o.save, "save", "", "write each prediction to this `file` as it is made")
	f.BoolVar(&o.resume, "resume", false, "keep the predictions that the --save file has, and make the rest")
	f.Float64Var(&o.minF1, "min-f1", 0, "fail if F1 is below this `value`, from 0 to 1")
	f.IntVar(&o.Checks, "checks", 0, "swap a name in `N` texts that were read rightly, and negate N")
	f.StringArrayVar(&o.Symmetric, "symmetric", nil, "take this `relation` as symmetric too; may be repeated")
	f.StringSliceVar(&o.Without, "without", nil,
		"switch `parts` off: samples, guidelines, kg, retrieval, memory, shortlist")
	f.StringVar(&o.Retrieval, "retrieval", "", "the `way` to find samples: random, lexical, embedding or fused")
	f.StringVar(&o.Memory, "memory", "",
		"the `depth` of memory: shallow, or deep with lessons and the facts in profiles")
	return command
}

func budgetFlags(command *cobra.Command, tokens *int, cost *float64) {
	command.Flags().IntVar(tokens, "max-tokens", 0, "never spend more than `N` tokens")
	command.Flags().Float64Var(cost, "max-cost", 0, "never spend more than this `amount`; needs model.prices")
}

func (o evalFlags) check() error {
	switch {
	case o.limit < 0:
		return usagef("--limit takes a number above 0")
	case !(0 <= o.minF1 && o.minF1 <= 1):
		return usagef("--min-f1 takes a number from 0 to 1, such as 0.7")
	case o.resume && o.save == "":
		return usagef("--resume needs the file given with --save")
	case o.predictions != "" && (o.save != "" || len(o.Without) > 0 || o.Retrieval+o.Memory != ""):
		return usagef("--predictions calls no model, so it cannot go with --save, --without, --retrieval or --memory")
	}
	return nil
}

func (a *app) evalSamples(ctx context.Context, w *relata.Workspace, path string, o evalFlags) (err error) {
	if err := o.check(); err != nil {
		return err
	}
	gold, err := relata.ReadSamples(path)
	if err != nil {
		return err
	}
	if o.limit > 0 {
		gold = gold[:min(len(gold), o.limit)]
	}
	if o.predictions != "" {
		if o.Predictions, err = relata.ReadSamples(o.predictions); err != nil {
			return err
		}
	}
	save := func(graph.Prediction) error { return nil }
	if o.save != "" {
		var file *os.File
		if file, o.Earlier, err = openPredictions(o.save, o.resume); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		encoder := json.NewEncoder(file)
		encoder.SetEscapeHTML(false)
		save = func(p graph.Prediction) error {
			if p.Failure != "" {
				return nil
			}
			return encoder.Encode(p)
		}
	}
	advance, stop := a.textProgress(len(gold) - len(o.Earlier))
	o.Each = func(p graph.Prediction) error { return errors.Join(advance(p), save(p)) }
	e, err := w.Eval(ctx, gold, o.EvalOptions)
	if stop(); e.Texts == 0 || err != nil && !errors.Is(err, relata.ErrIncomplete) {
		return err
	}
	if err == nil && e.F1 < o.minF1 {
		err = fmt.Errorf("F1 is %.4f, below --min-f1 %g", e.F1, o.minF1)
	}
	return errors.Join(err, a.show(e, func(p printer) { p.evaluation(e) }))
}

// openPredictions opens a file to add to. It refuses one that eval did not write, which may hold labels.
func openPredictions(path string, resume bool) (_ *os.File, earlier []graph.Prediction, err error) {
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	foreign := usagef("%s holds something other than eval's predictions; name another file for --save", path)
	whole := content[:bytes.LastIndexByte(content, '\n')+1] // a killed run may leave half a line
	for line := range bytes.Lines(whole) {
		var p graph.Prediction
		if json.Unmarshal(line, &p) != nil || !bytes.Contains(line, []byte(`"usage":`)) {
			return nil, nil, foreign
		}
		earlier = append(earlier, p)
	}
	if len(whole) == 0 && json.Valid(content) {
		return nil, nil, foreign
	}
	if !resume {
		whole, earlier = nil, nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, nil, err
	}
	if err = file.Truncate(int64(len(whole))); err == nil {
		_, err = file.Seek(0, io.SeekEnd)
	}
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, earlier, nil
}

// textProgress shows how many of some texts the model has read.
func (a *app) textProgress(total int) (advance func(graph.Prediction) error, stop func()) {
	update, stop := a.progress()
	state := relata.Progress{Total: int64(total)}
	return func(p graph.Prediction) error {
		state.Done, state.Chunks, state.Claims = state.Done+1, state.Chunks+1, state.Claims+len(p.Triples)
		if state.Usage.Add(p.Usage); p.Failure != "" {
			state.Failures++
		}
		update(state)
		return nil
	}, stop
}

func (p printer) evaluation(e graph.Evaluation) {
	p.line("F1 %.3f (95%% interval %.3f to %.3f), precision %.3f, recall %.3f, on %s", e.F1, e.Interval[0], e.Interval[1],
		e.Precision, e.Recall, count(e.Texts, "text"))
	if e.WithAliases != e.Score {
		p.line("F1 %.3f with the labels' aliases accepted", e.WithAliases.F1)
	}
	if e.Symmetric != e.Score {
		p.line("F1 %.3f with symmetric relations either way round", e.Symmetric.F1)
	}
	if c := e.Cascade; c != nil {
		p.line("Chunks: %s", splitWords(*c))
	}
	if e.Calls > 0 {
		texts := float64(e.Texts)
		p.line("%s; a text takes %.2f calls, %.0f tokens in and %.0f out", usageWords(e.Usage), float64(e.Calls)/texts,
			float64(e.InputTokens)/texts, float64(e.OutputTokens)/texts)
	}
	if b := e.NameSwap; b != nil {
		p.line("A swapped name kept the relation in %d of %d", b.Passed, b.Cases)
	}
	if b := e.Negation; b != nil {
		p.line("A negation removed it in %d of %d", b.Passed, b.Cases)
	}
	if len(e.Thresholds) > 0 {
		p.line("\n   F1  precision  recall   kept  with --min-confidence")
	}
	for _, s := range e.Thresholds {
		p.line("%.3f  %9.3f  %6.3f  %5s  %g", s.F1, s.Precision, s.Recall, percent(s.Predicted, e.Predicted), s.Confidence)
	}
	p.line("\n   F1  precision  recall   gold  relation")
	for _, name := range slices.Sorted(maps.Keys(e.Relations)) {
		s := e.Relations[name]
		p.line("%.3f  %9.3f  %6.3f  %5d  %s", s.F1, s.Precision, s.Recall, s.Gold, flat(name))
	}
	if len(e.Errors) > 0 {
		p.line("\nErrors in %s:", count(len(e.Errors), "text"))
	}
	some(p, e.Errors, func(m graph.Mistake) {
		p.line("  %s  \"%s\"", flat(m.ID), flat(m.Text))
		p.labelled("    missed    ", m.Missed)
		p.labelled("    spurious  ", m.Spurious)
	})
}

func (p printer) labelled(label string, triples []graph.Triple) {
	for _, t := range triples {
		p.line("%s%s", label, triple(graph.Fact{Subject: t.Subject, Predicate: t.Predicate, Object: t.Object}))
	}
}
