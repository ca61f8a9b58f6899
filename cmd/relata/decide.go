package main

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/curate"
)

// correction makes a command that records a decision. fill takes the arguments.
func (a *app) correction(c *relata.Correction, use, short string, args cobra.PositionalArgs, fill func([]string)) *cobra.Command {
	var dryRun bool
	command := a.command(string(c.Action)+" "+use, short, args, func(ctx context.Context, w *relata.Workspace, args []string) error {
		if fill(args); dryRun {
			return a.preview(w.Preview(ctx, *c))
		}
		return a.outcome(w.Decide(ctx, *c))
	})
	f := command.Flags()
	f.StringVar(&c.By, "by", "", byUsage)
	if c.Action != graph.Add && c.Action != graph.Rename {
		f.StringVar(&c.Document, "document", "", "hold only within this `document`")
	}
	if c.Action != graph.Add && c.Action != graph.Accept && c.Action != graph.Reject {
		f.BoolVar(&dryRun, "dry-run", false, "show what it would join or remove, and change nothing")
	}
	if c.Action == graph.Rename || c.Action == graph.Retype {
		f.BoolVar(&c.Apart, "apart", false, "keep it apart from an entity that it would join")
	}
	return command
}

const byUsage = "your `name`, to keep with the decision"

func namesAFact(_ *cobra.Command, args []string) error {
	if len(args) != 1 && len(args) != 3 {
		return errors.New("give a fact's id or its three parts, with quotes around any that has spaces")
	}
	return nil
}

// namedFact takes the arguments that namesAFact allows.
func namedFact(args []string) relata.Correction {
	if len(args) == 1 {
		return relata.Correction{Fact: graph.FactID(args[0])}
	}
	return relata.Correction{Subject: args[0], Predicate: args[1], Object: args[2]}
}

func (a *app) accept() *cobra.Command { return a.ruling(graph.Accept, "Confirm a fact") }

func (a *app) reject() *cobra.Command {
	return a.ruling(graph.Reject, "Remove a fact, and keep it out of every later ingest")
}

func (a *app) ruling(action graph.Action, short string) *cobra.Command {
	c := &relata.Correction{Action: action}
	return a.correction(c, "ID | SUBJECT PREDICATE OBJECT", short, namesAFact, func(args []string) {
		f := namedFact(args)
		c.Fact, c.Subject, c.Predicate, c.Object = f.Fact, f.Subject, f.Predicate, f.Object
	})
}

func (a *app) add() *cobra.Command {
	c := &relata.Correction{Action: graph.Add}
	command := a.correction(c, "SUBJECT PREDICATE OBJECT", "Add a fact of your own", cobra.ExactArgs(3),
		func(args []string) { c.Subject, c.Predicate, c.Object = args[0], args[1], args[2] })
	f := command.Flags()
	f.StringVar(&c.SubjectType, "subject-type", "", "the subject's `type`")
	f.StringVar(&c.ObjectType, "object-type", "", "the object's `type`, or date, number, money or text")
	f.StringVar(&c.From, "from", "", "the `date` when the fact began to hold")
	f.StringVar(&c.Until, "until", "", "the `date` when it ceased to")
	return command
}

func (a *app) merge() *cobra.Command {
	c := &relata.Correction{Action: graph.Merge}
	var relations, inverse bool
	command := a.correction(c, "A B", "Make two entities or relations one, under the name of the first", cobra.ExactArgs(2),
		func(args []string) {
			switch {
			case inverse:
				c.Action, c.Predicate, c.To = graph.InvertRelations, args[0], args[1]
			case relations:
				c.Action, c.Predicate, c.To = graph.MergeRelations, args[0], args[1]
			default:
				c.Subject, c.Object = args[0], args[1]
			}
		})
	command.Flags().BoolVar(&relations, "relations", false, "A and B are relations that say the same")
	command.Flags().BoolVar(&inverse, "inverse", false, "A and B are relations that say the same the other way round")
	return command
}

func (a *app) split() *cobra.Command {
	c := &relata.Correction{Action: graph.Split}
	var relations bool
	command := a.correction(c, "A [B]", "Keep two names apart, or with --document split off a namesake", cobra.RangeArgs(1, 2),
		func(args []string) {
			if first, last := args[0], args[len(args)-1]; relations {
				c.Action, c.Predicate, c.To = graph.SplitRelations, first, last
			} else {
				c.Subject, c.Object = first, last
			}
		})
	command.Flags().BoolVar(&relations, "relations", false, "A and B are relations")
	command.Example = "  relata split \"Orlo Ltd\" \"Orlo Inc\"\n  relata split \"Ana Roth\" --document pilots.md"
	return command
}

func (a *app) rename() *cobra.Command {
	c := &relata.Correction{Action: graph.Rename}
	command := a.correction(c, "ENTITY NAME", "Give an entity another name", cobra.ExactArgs(2),
		func(args []string) { c.Subject, c.To = args[0], args[1] })
	command.Flags().StringVar(&c.Type, "type", "", "give it this `type` too")
	return command
}

func (a *app) retype() *cobra.Command {
	c := &relata.Correction{Action: graph.Retype}
	return a.correction(c, "ENTITY TYPE", "Give an entity another type", cobra.ExactArgs(2),
		func(args []string) { c.Subject, c.To = args[0], args[1] })
}

func (a *app) undo() *cobra.Command {
	return a.command("undo [ID]", "Take back a decision, by default the latest",
		cobra.MaximumNArgs(1), func(ctx context.Context, w *relata.Workspace, args []string) (err error) {
			id := 0
			if len(args) == 1 {
				if id, err = strconv.Atoi(args[0]); err != nil || id < 1 {
					return usagef("%q is not a decision's number; `relata decisions` lists them", args[0])
				}
			}
			return a.outcome(w.Undo(ctx, id))
		})
}

func (a *app) decisions() *cobra.Command {
	return a.command("decisions [WORD...]", "List the decisions, or those that have some words", cobra.ArbitraryArgs,
		func(ctx context.Context, w *relata.Workspace, words []string) error {
			decisions, err := w.Decisions(ctx)
			if err != nil {
				return err
			}
			result := struct {
				Decisions []graph.Decision `json:"decisions"`
			}{curate.Search(decisions, strings.Join(words, " "))}
			return a.show(result, func(p printer) {
				if len(result.Decisions) == 0 {
					p.line("There are none.")
				}
				for _, d := range result.Decisions {
					p.line("%s%s", curate.Words(d), signature(d))
				}
			})
		})
}

func signature(d graph.Decision) (words string) {
	if !d.At.IsZero() {
		words = "  " + d.At.Local().Format("2006-01-02 15:04")
	}
	if d.By != "" {
		words += " by " + d.By
	}
	return words
}

func (a *app) outcome(o relata.Outcome, err error) error {
	if o.Decision.ID == 0 {
		return err
	}
	return errors.Join(err, a.show(o, func(p printer) {
		p.line("%s", curate.Words(o.Decision))
		if len(o.Gained)+len(o.Lost) > 0 {
			p.changes(o.Gained, o.Lost, len(o.Lost))
		}
	}))
}
