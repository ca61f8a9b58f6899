package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

func (a *app) memory() *cobra.Command {
	var kind string
	command := a.command("memory [TEXT]", "List what the extractor has learnt, or what bears on a text",
		cobra.ArbitraryArgs, func(ctx context.Context, w *relata.Workspace, words []string) error {
			kinds := []graph.MemoryKind{"", graph.MemoryCorrect, graph.MemoryWrong, graph.MemoryLesson, graph.MemoryProfile}
			if !slices.Contains(kinds, graph.MemoryKind(kind)) {
				return usagef("--kind is correct, wrong, lesson or profile, not %q", kind)
			} else if kind == string(graph.MemoryProfile) && len(words) == 0 {
				return usagef("profiles follow the graph, so name an entity: relata memory NAME")
			}
			memories, err := w.Memories(ctx, strings.Join(words, " "))
			if err != nil {
				return err
			}
			memories = slices.DeleteFunc(memories, func(m graph.Memory) bool { return kind != "" && string(m.Kind) != kind })
			return a.show(memoryList{memories}, func(p printer) {
				if len(memories) == 0 {
					p.line("There are none.")
				}
				for _, m := range memories {
					p.memory(m)
				}
			})
		})
	command.Flags().StringVar(&kind, "kind", "", "list only this `kind`: correct, wrong, lesson or profile")
	return command
}

type memoryList struct {
	Memories []graph.Memory `json:"memories"`
}

func (p printer) memory(m graph.Memory) {
	switch m.Kind {
	case graph.MemoryProfile:
		p.line("profile  %s", flat(m.Text))
	case graph.MemoryLesson:
		p.line("%s  lesson  %s", m.ID, flat(m.Lesson))
	default:
		p.line("%s  %s  \"%s\"", m.ID, m.Kind, flat(m.Text))
		p.labelled("    wrong  ", m.Wrong)
		p.labelled("    right  ", m.Right)
	}
}

func (a *app) forget() *cobra.Command {
	command := a.command("forget ID...", "Delete memories: by id, by kind, or all", cobra.MinimumNArgs(1),
		func(ctx context.Context, w *relata.Workspace, which []string) error {
			gone, err := w.Forget(ctx, which)
			if err != nil {
				return err
			}
			return a.show(memoryList{gone}, func(p printer) { p.line("Forgot %s.", count(len(gone), "memory")) })
		})
	command.Example = "  relata forget d3\n  relata forget lesson\n  relata forget all"
	return command
}
