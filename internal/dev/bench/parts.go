package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// speed is the samples as they are, with an instant model.
func (b *bench) speed() error {
	return b.withCorpus(len(b.samples), 0, func() error {
		return b.eachStore(func(store string) error {
			// The first runs warm the JVM.
			for run := range map[string]int{"sqlite": 3, "neo4j": 8}[store] {
				r, err := b.fresh(store, corpusFile, "--concurrency", "32")
				if err != nil {
					return err
				}
				fmt.Printf("speed, %s, run %d: %s\n", store, run+1, r)
			}
			return nil
		})
	})
}

func (b *bench) latency() error {
	const calls, workers, latency = 4000, 64, 200 * time.Millisecond
	return b.withCorpus(calls, latency, func() error {
		return b.eachStore(func(store string) error {
			r, err := b.fresh(store, corpusFile, "--concurrency", fmt.Sprint(workers))
			if err == nil {
				fmt.Printf("latency, %s: %s; %.0f%% of the ideal rate\n", store, r, 100*calls*latency.Seconds()/workers/r.seconds)
			}
			return err
		})
	})
}

func (b *bench) rerun() error {
	const files, folder = 10_000, "files"
	for i, sample := range copies(b.samples, files) {
		path := filepath.Join(b.dir, folder, fmt.Sprint(i/100), fmt.Sprint(i, ".txt"))
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(sample.Text), 0o600); err != nil {
			return err
		}
	}
	return b.withCorpus(files, 0, func() error {
		return b.eachStore(func(store string) error {
			if _, err := b.fresh(store, folder, "--concurrency", "32"); err != nil {
				return err
			}
			for range 3 {
				again, err := b.run("ingest", folder)
				if err != nil {
					return err
				}
				status, err := b.run("status")
				if err != nil {
					return err
				}
				fmt.Printf("rerun, %s, %d files: %s; status %.0f ms\n", store, files, again, 1000*status.seconds)
			}
			return nil
		})
	})
}

func (b *bench) workers() error {
	const documents, slots, latency = 960, 8, time.Second
	return b.withCorpus(documents, latency, func() error {
		var alone float64
		for _, workers := range []int{1, 4} {
			queue := []string{"--temporal", b.temporal, "--temporal-queue", fmt.Sprint("bench-", workers)}
			err := b.withWorkers(workers, append(queue, "--concurrency", fmt.Sprint(slots)), func() error {
				r, err := b.fresh(b.stores[len(b.stores)-1], append(queue, corpusFile)...)
				if workers == 1 {
					alone = r.seconds
				}
				if err == nil {
					fmt.Printf("workers, %d: %s; %.2f times as fast as one\n", workers, r, alone/r.seconds)
				}
				return err
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}
