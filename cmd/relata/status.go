package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
)

func (a *app) status() *cobra.Command {
	command := a.command("status", "Show the graph's size, what it has cost, and what failed or is stale",
		cobra.NoArgs, func(ctx context.Context, w *relata.Workspace, _ []string) error {
			return a.showStatus(w.Status(ctx))
		})
	a.readerFlag(command.Flags())
	return command
}

func (a *app) showStatus(s relata.Status, err error) error {
	if err != nil {
		return err
	}
	return a.show(s, func(p printer) {
		p.line("Workspace  %s, on %s", s.Workspace, s.Store)
		p.line("Corpus     %s, %s", count(s.Documents, "document"), count(s.Chunks, "chunk"))
		if s.Unread > 0 {
			p.line("Read       %s of %s (%d%%)", number(s.Chunks-s.Unread), count(s.Chunks, "chunk"), 100*(s.Chunks-s.Unread)/s.Chunks)
			p.line("%s", unreadWords(s.Unread))
		}
		p.line("Graph      %s, %s, %s", count(s.Entities, "entity"), count(s.Facts, "fact"), count(s.Decisions, "decision"))
		if s.MinConfidence > 0 {
			p.line("Threshold  claims with a confidence below %g are left out; `relata rebuild --min-confidence` changes that",
				s.MinConfidence)
		}
		p.line("Spent      %s", usageWords(s.Usage))
		if s.Stale > 0 {
			p.line("%s", staleWords(s.Stale))
		}
		if s.StaleVerdicts > 0 {
			p.line("%s", staleVerdictWords(s.StaleVerdicts))
		}
		if s.Conflicts > 0 {
			p.line("Conflicts  %s; `relata facts --conflicts` lists them", count(s.Conflicts, "fact"))
		}
		if s.Behind {
			p.line("Neo4j is behind the workspace; the next write brings it up to date.")
		}
		p.failures("Failed, and tried again by the next ingest", s.Failures)
		p.failures(refusedTitle, s.Refusals)
	})
}

const refusedTitle = "Refused by the provider, and not tried again"

func staleWords(chunks int) string {
	return "Stale      " + count(chunks, "chunk") + " read under other settings; `relata refresh --stale` reads them again"
}

func staleVerdictWords(pairs int) string {
	return "Stale      " + count(pairs, "pair") + " of names or predicates that this model has not judged; " +
		"`relata refresh --stale` asks it"
}

func unreadWords(chunks int) string {
	return "Unread     " + count(chunks, "chunk") + " only indexed; `relata ingest PATH` or `relata refresh NAME` reads facts"
}
