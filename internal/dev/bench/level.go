package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
)

// repeats is how often each step is timed. The median counts.
const repeats = 9

// timings holds each step's time in the smaller graph.
type timings map[string]float64

// step prints the median seconds that do returns, and in the larger graph their ratio to the smaller's.
func (first timings) step(name string, do func(i int) (seconds float64, _ error)) error {
	var all []float64
	for i := range repeats {
		seconds, err := do(i)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, seconds)
	}
	slices.Sort(all)
	if small, ok := first[name]; ok {
		fmt.Printf("level, %s: %.1f ms, then %.1f ms; %.1f times\n", name, 1000*small, 1000*all[repeats/2], all[repeats/2]/small)
	}
	first[name] = all[repeats/2]
	return nil
}

func (b *bench) seconds(args ...string) (float64, error) {
	r, err := b.run(args...)
	return r.seconds, err
}

// level times what should cost about the same in a graph ten times the size, on the embedded store.
func (b *bench) level() error {
	first := timings{}
	for _, scale := range []int{1, 10} {
		err := errors.Join(b.reviewing(first, 15_000*scale), b.table(first, 2000*scale), b.periods(first, 1000*scale))
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) reviewing(first timings, facts int) error {
	return b.withCorpus(b.documentsFor(facts), 0, func() error {
		if _, err := b.fresh(config.SQLite, corpusFile, "--concurrency", "32"); err != nil {
			return err
		}
		w, err := relata.Open(config.Config{Workspace: filepath.Join(b.dir, workspace)})
		if err != nil {
			return err
		}
		var page relata.Review
		err = first.step("a page of the review queue", func(int) (_ float64, err error) {
			began := time.Now()
			page, err = w.Review(context.Background(), relata.ReviewOptions{Kind: "unreviewed"})
			return time.Since(began).Seconds(), err
		})
		if err := errors.Join(err, w.Close()); err != nil {
			return err
		}
		return first.step("status after a rejection", func(i int) (float64, error) {
			if _, err := b.run("reject", string(page.Items[i].Fact.ID)); err != nil {
				return 0, err
			}
			return b.seconds("status")
		})
	})
}

// table is one Markdown table of which a model has read every row.
func (b *bench) table(first timings, rows int) error {
	const file = "table.md"
	var samples []graph.Sample
	var lines []string
	for i := range rows + repeats {
		part, maker := fmt.Sprint("Part ", i), fmt.Sprint("Mill ", i%50)
		lines = append(lines, fmt.Sprintf("| %s | %s | kept in aisle %d |", part, maker, i%7))
		samples = append(samples, graph.Sample{Text: lines[i], Triples: []graph.Triple{
			{Subject: part, SubjectType: "Part", Predicate: "made by", Object: maker, ObjectType: "Company"},
		}})
	}
	write := func(added int) error {
		all := slices.Concat(lines[:rows/2], lines[rows:rows+added], lines[rows/2:rows])
		text := "| Part | Maker | Note |\n|---|---|---|\n" + strings.Join(all, "\n") + "\n"
		return os.WriteFile(filepath.Join(b.dir, file), []byte(text), 0o600)
	}
	labelled := *b
	labelled.samples = samples
	return labelled.withCorpus(len(samples), 0, func() error {
		if err := errors.Join(write(0), os.RemoveAll(filepath.Join(b.dir, workspace))); err != nil {
			return err
		}
		if _, err := labelled.run("ingest", file, "--store", config.SQLite); err != nil {
			return err
		}
		return errors.Join(first.step("one accept in a table", func(i int) (float64, error) {
			return labelled.seconds("accept", fmt.Sprint("Part ", 100+i), "made by", fmt.Sprint("Mill ", i))
		}), first.step("one new row in a table", func(i int) (float64, error) {
			if err := write(i + 1); err != nil {
				return 0, err
			}
			return labelled.seconds("ingest", file)
		}))
	})
}

// periods is one firm's chairs, of whom there is one at a time.
func (b *bench) periods(first timings, periods int) error {
	day := func(n int) string { return time.Date(1900, 1, 1+3*n, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }
	var rows strings.Builder
	rows.WriteString("subject,predicate,object,from,until\n")
	for i := range periods {
		fmt.Fprintf(&rows, "Orlo Mills,chaired by,Chair %d,%s,%s\n", i, day(i), day(i+1))
	}
	err := errors.Join(os.RemoveAll(filepath.Join(b.dir, workspace)),
		os.WriteFile(filepath.Join(b.dir, "chairs.csv"), []byte(rows.String()), 0o600),
		os.WriteFile(filepath.Join(b.dir, "chairs.yaml"), []byte("relations:\n  chaired by: {single: true}\n"), 0o600))
	if err == nil {
		_, err = b.run("import", "chairs.csv", "--schema", "chairs.yaml", "--store", config.SQLite)
	}
	if err != nil {
		return err
	}
	return first.step("one add among periods", func(i int) (float64, error) {
		at := periods * i / repeats
		return b.seconds("add", "Orlo Mills", "chaired by", fmt.Sprint("Deputy ", i), "--from", day(at), "--until", day(at+1))
	})
}
