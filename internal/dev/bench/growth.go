package main

import (
	"fmt"

	"github.com/relata/relata/config"
)

// documentsFor says how many documents give about that many facts. Some triples repeat, so it takes more of those.
func (b *bench) documentsFor(facts int) int {
	triples := 0
	for _, sample := range b.samples {
		triples += len(sample.Triples)
	}
	return facts * 10 / 9 * len(b.samples) / max(1, triples)
}

// growth compares the commands that go through a whole graph, at two sizes.
func (b *bench) growth() error {
	tenth := b.documentsFor(b.facts / 10)
	first := map[string]result{}
	measure := func(name string, run func() (result, error)) error {
		r, err := run()
		if err != nil {
			return err
		}
		fmt.Printf("growth, %s: %s, ledger %.0f MB", name, r, b.ledgerSize())
		if small, ok := first[name]; ok {
			fmt.Printf("; %.1f times the CPU, %.1f times the time, %.2f times the memory",
				r.cpu/small.cpu, r.seconds/small.seconds, r.megabytes/small.megabytes)
		}
		fmt.Println()
		first[name] = r
		return nil
	}
	for _, documents := range []int{tenth, 10 * tenth} {
		err := b.withCorpus(documents, 0, func() error {
			return b.eachStore(func(store string) error {
				err := measure(store+", ingest", func() (result, error) { return b.fresh(store, corpusFile, "--concurrency", "32") })
				for _, args := range [][]string{{"export"}, {"rebuild"}, {"remove", corpusFile}} {
					if err == nil && store == config.SQLite {
						err = measure(store+", "+args[0], func() (result, error) { return b.run(args...) })
					}
				}
				return err
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}
