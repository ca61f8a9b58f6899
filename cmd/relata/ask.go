package main

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask"
	"github.com/relata/relata/internal/ask/journal"
)

type askFlags struct {
	relata.AskOptions
	answerFlags
	in     []string
	resume bool
}

func (a *app) ask() *cobra.Command {
	var flags askFlags
	command := a.command("ask QUESTION", "Answer a question from facts and passages, and quote the evidence",
		cobra.MinimumNArgs(1), func(ctx context.Context, w *relata.Workspace, args []string) error {
			return a.askQuestion(ctx, w, strings.Join(args, " "), flags)
		})
	command.Example = "  relata ask \"Who runs Orlo Mills?\"\n  relata ask --continue \"Since when?\"\n" +
		"  relata ask \"What is the notice period?\" --in contracts/\n" +
		"  relata ask \"Map the places connected with Orlo Mills\" --map orlo.html"
	flags.declare(a, command)
	f := command.Flags()
	inFlag(f, &flags.in)
	a.tinyFlag(f)
	f.BoolVar(&flags.resume, "continue", false, "follow up the last question asked in this workspace")
	f.IntVar(&flags.Votes, "votes", 1, "answer `N` times, and take the result that most agree on")
	f.IntVar(&flags.MaxTokens, "max-tokens", 0, "spend at most `N` tokens")
	f.Float64Var(&flags.MaxCost, "max-cost", 0, "spend at most this `amount`, by the prices in relata.yaml")
	return command
}

func inFlag(f *pflag.FlagSet, patterns *[]string) {
	f.StringArrayVar(patterns, "in", nil, "use only the documents in a folder, or that match a `pattern`; may be repeated")
}

func (a *app) tinyFlag(f *pflag.FlagSet) {
	setting(a, f, f.StringVar, "tiny", "`when` questions get the help for tiny models: auto (default), always or never",
		func(c *config.Config) *string { return &c.Model.Tiny })
}

func (a *app) askQuestion(ctx context.Context, w *relata.Workspace, question string, flags askFlags) error {
	settings, err := a.settings()
	if err != nil {
		return err
	}
	kept := journal.Journal(settings.WithDefaults().Workspace)
	history, err := kept.Conversation()
	switch {
	case flags.resume && err != nil:
		return err
	case flags.resume && history == nil:
		return usagef("there is no conversation to continue; ask without --continue, in a workspace that can be written to")
	case !flags.resume && !ask.Chooses(question, history):
		history = nil
	}
	flags.Conversation = &relata.Conversation{History: history}
	live := &liveAnswer{app: a}
	if file, ok := a.out.(*os.File); ok && !a.json && flags.Votes <= 1 && term.IsTerminal(int(file.Fd())) {
		flags.Listener = live
	}
	answer, err := w.In(flags.in...).Ask(ctx, question, flags.AskOptions)
	if err != nil {
		return err
	}
	if err := kept.Keep(flags.Conversation.History); err != nil && !journal.Unwritable(err) {
		a.warn("the conversation could not be kept: %v", err)
	}
	if err := a.answer(w, question, live.rest(answer), flags.answerFlags); err != nil || flags.save == "" {
		return err
	}
	if answer.Outcome != graph.Answered || answer.Program == "" {
		return usagef("nothing was saved, because no program answered the question")
	}
	return a.saveProgram(ctx, w, graph.Program{Name: flags.save, Question: question, Text: answer.Program})
}

// liveAnswer shows an answer in a terminal as it comes.
type liveAnswer struct {
	*app
	said []string
}

func (l *liveAnswer) Doing(action string) {
	l.say("%s…", flat(action))
	l.said = nil
}

func (l *liveAnswer) Saying(sentence string) {
	writeLine(l.out, "%s", sentence)
	l.said = append(l.said, sentence)
}

// rest prints what is left of an explanation that has begun, and returns the answer without it.
func (l *liveAnswer) rest(answer graph.Answer) graph.Answer {
	if rest, begun := strings.CutPrefix(answer.Explanation, strings.Join(l.said, " ")); begun && l.said != nil {
		if rest != "" {
			writeLine(l.out, "%s", strings.TrimSpace(rest))
		}
		writeLine(l.out, "")
		answer.Explanation = ""
	}
	return answer
}
