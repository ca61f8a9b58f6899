package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

func (a *app) correct() *cobra.Command {
	c := relata.Correction{Action: graph.Correct}
	var set []string
	var command *cobra.Command
	command = a.command("correct ID | SUBJECT PREDICATE OBJECT", "Change a part of a fact, and keep the rest", namesAFact,
		func(ctx context.Context, w *relata.Workspace, args []string) error {
			qualifiers := map[string]string{}
			for _, name := range []string{graph.From, graph.Until} {
				if flag := command.Flags().Lookup(name); flag.Changed {
					qualifiers[name] = flag.Value.String()
				}
			}
			for _, pair := range set {
				name, words, ok := strings.Cut(pair, "=")
				if !ok {
					return usagef("--set takes NAME=VALUE, or NAME= to remove a qualifier, and not %q", pair)
				}
				qualifiers[name] = words
			}
			fact, _, err := w.Trace(ctx, namedFact(args), 1)
			if err != nil {
				return err
			}
			c.Fact, c.Qualifiers = fact.ID, &qualifiers
			return a.outcome(w.Decide(ctx, c))
		})
	f := command.Flags()
	f.StringVar(&c.Subject, "subject", "", "the right subject, as a `name` or an id")
	f.StringVar(&c.Predicate, "predicate", "", "the right `relation`")
	f.StringVar(&c.Object, "object", "", "the right object, as a `name`, an id or a value")
	f.StringVar(&c.SubjectType, "subject-type", "", "the subject's `type`")
	f.StringVar(&c.ObjectType, "object-type", "", "the object's `type`, or date, number, money or text")
	f.String(graph.From, "", "the `date` when the fact began to hold; empty removes it")
	f.String(graph.Until, "", "the `date` when it ceased to; empty removes it")
	f.StringArrayVar(&set, "set", nil, "another qualifier, as `NAME=VALUE`; NAME= removes it; may be repeated")
	f.StringVar((*string)(&c.Stance), "stance", "", "asserted, denied, planned, conditional or claimed")
	f.StringVar((*string)(&c.Occurrence), "occurrence", "", "correct only the occurrence with this `id`")
	f.StringVar(&c.By, "by", "", byUsage)
	command.Example = "  relata correct Ilse runs \"Orlo Mills\" --until 1999\n  relata correct 1c4f0a9be2d37a55 --object Braga"
	return command
}

func (a *app) preview(effect relata.Preview, err error) error {
	if err != nil {
		return err
	}
	return a.show(effect, func(p printer) {
		entities := func(title string, all []relata.Profile) {
			p.line("%s", title)
			some(p, all, func(e relata.Profile) { p.line("  %s (%s), %s", flat(e.Name), e.Type, count(e.TotalFacts, "fact")) })
		}
		facts := func(title string, all []graph.Fact) {
			if len(all) > 0 {
				p.line("%s", title)
				some(p, all, func(f graph.Fact) { p.line("  %s", triple(f)) })
			}
		}
		if len(effect.Before) == 0 {
			p.line("No entity would change.")
			return
		}
		entities("Now:", effect.Before)
		entities("Afterwards:", effect.After)
		facts("Removed, by an earlier rejection:", effect.Removed)
		facts("With one entity at both ends:", effect.Looped)
		if effect.Combined > 0 {
			p.line("%s would become one with another.", count(effect.Combined, "fact"))
		}
		if effect.Conflicts > 0 {
			p.line("%s would come into conflict.", count(effect.Conflicts, "fact"))
		}
	})
}
