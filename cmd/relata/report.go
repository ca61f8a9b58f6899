package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

// report prints a run's summary, if the run began, and passes its error on.
func (a *app) report(r relata.Report, err error) error {
	return a.reportWith(r, err, func(p printer) { p.summary(r) })
}

func (a *app) reportWith(r relata.Report, err error, text func(printer)) error {
	if r.Store == "" {
		return err
	}
	a.warnOf(r)
	return errors.Join(err, a.show(r, text))
}

func (a *app) warnOf(r relata.Report) {
	for _, warning := range r.Warnings {
		a.warn("%s", warning)
	}
	if a.json {
		// The summary carries these when there is one; a script's user still has to hear of them.
		for _, f := range slices.Concat(r.Failures[:min(len(r.Failures), listed)], r.Refusals[:min(len(r.Refusals), listed)]) {
			a.warn("%s", failureWords(f))
		}
	}
}

func (p printer) summary(r relata.Report) {
	if r.DryRun {
		p.line("Dry run: no model was called and nothing was changed.")
	}
	var documents []string
	for _, part := range []struct {
		n    int
		word string
	}{{r.Added, "new"}, {r.Changed, "changed"}, {r.Unchanged, "unchanged"}, {r.Removed, "removed"}, {r.Pending, "pending"}} {
		if part.n > 0 {
			documents = append(documents, number(part.n)+" "+part.word)
		}
	}
	if len(documents) > 0 {
		p.line("Documents  %s", strings.Join(documents, ", "))
	}
	if r.DryRun {
		p.line("Chunks     %s to read, %s already read", number(r.Chunks), number(r.ReusedChunks))
		p.line("Estimate   %s, %s tokens in, %s out%s",
			count(r.Calls, "call"), number(r.InputTokens), number(r.OutputTokens), costWords(r.Usage))
	} else {
		if r.Chunks+r.ReusedChunks > 0 {
			p.line("Chunks     %s read, %s already read", number(r.Chunks), number(r.ReusedChunks))
		}
		p.triples(r)
		p.line("Model      %s", usageWords(r.Usage))
	}
	if r.Cascade != nil {
		p.cascade(*r.Cascade)
	}
	p.line("Graph      %s, %s, on %s (%s)", count(r.Entities, "entity"), count(r.Facts, "fact"), r.Store, seconds(r.Seconds))
	if r.Unread > 0 {
		p.line("%s", unreadWords(r.Unread))
	}
	if r.Stale > 0 {
		p.line("%s", staleWords(r.Stale))
	}
	if r.StaleVerdicts > 0 {
		p.line("%s", staleVerdictWords(r.StaleVerdicts))
	}
	if len(r.Unsupported) > 0 {
		p.line("Skipped, in formats that Relata does not read, or pictures that gave no text:")
		some(p, r.Unsupported, func(name string) { p.line("  %s", name) })
	}
	p.failures("Failed", r.Failures)
	p.failures(refusedTitle, r.Refusals)
	if r.Lost != nil && !r.DryRun {
		p.changes(r.Gained, r.Lost, len(r.Lost))
	}
	if r.Sampled != nil {
		p.line("\nThe sample gave %s:", count(len(r.Sampled), "fact"))
		for _, f := range r.Sampled {
			p.fact("  ", f)
		}
	}
	if whole := r.Projection; whole != nil {
		p.line("\nAt this pace all %s take %s: %s.", count(whole.Chunks, "chunk"), seconds(whole.Seconds), usageWords(whole.Usage))
	}
}

func (p printer) triples(r relata.Report) {
	rejected := 0
	for _, n := range r.Rejected {
		rejected += n
	}
	if r.Claims+rejected > 0 {
		p.line("Triples    %s kept, %s rejected", number(r.Claims), number(rejected))
	}
	reasons := slices.SortedFunc(maps.Keys(r.Rejected), func(a, b string) int {
		return cmp.Or(cmp.Compare(r.Rejected[b], r.Rejected[a]), cmp.Compare(a, b))
	})
	for _, reason := range reasons {
		p.line("           %s: %s", reason, number(r.Rejected[reason]))
	}
	if r.Claims > r.Facts && r.Pending == 0 {
		p.line("           those that repeat a fact, under any name of its entities, count once in the graph")
	}
}

func failureWords(f graph.Failure) string {
	return fmt.Sprintf("%s: %s", strings.TrimSuffix(f.Source+", "+f.Place, ", "), flat(f.Cause))
}

func (p printer) failures(title string, failures []graph.Failure) {
	if len(failures) > 0 {
		p.line("%s:", title)
	}
	some(p, failures, func(f graph.Failure) { p.line("  %s", failureWords(f)) })
}

func seconds(s float64) string {
	if s < 60 {
		return fmt.Sprintf("%.1fs", s)
	}
	return (time.Duration(s) * time.Second).String()
}
