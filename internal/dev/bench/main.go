// Command bench measures whole relata processes against the stand-in model. scripts/bench runs it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/relata/relata/internal/load"
)

type part struct {
	name string
	run  func(*bench) error
}

// Growth is last, because emptying Neo4j of a million facts takes longer than writing them.
var parts = []part{
	{"speed", (*bench).speed}, {"latency", (*bench).latency}, {"rerun", (*bench).rerun},
	{"workers", (*bench).workers}, {"langchain", (*bench).langchain}, {"level", (*bench).level},
	{"reader", (*bench).reader}, {"growth", (*bench).growth},
}

func main() {
	var b bench
	flag.StringVar(&b.relata, "relata", "", "the `binary` to measure")
	flag.StringVar(&b.standin, "standin", "", "the stand-in's `binary`")
	flag.StringVar(&b.dir, "dir", "", "an empty `folder` to work in")
	flag.StringVar(&b.temporal, "temporal", "", "the Temporal server's `address`")
	flag.StringVar(&b.neo4j.URI, "neo4j", "", "the `URI` of a Neo4j to erase, with its password in NEO4J_PASSWORD")
	flag.Func("store", "a `store` to measure; may be repeated", func(s string) error {
		b.stores = append(b.stores, s)
		return nil
	})
	flag.IntVar(&b.facts, "facts", 1_000_000, "the size that growth goes up to")
	flag.StringVar(&b.python, "python", "", "a Python `binary` that has LangChain")
	flag.StringVar(&b.transformer, "transformer", "", "the `script` that runs LangChain")
	flag.IntVar(&b.pairs, "pairs", 7, "how many pairs of runs to compare")
	flag.StringVar(&b.trained, "reader", "", "a trained reader's `folder`")
	flag.StringVar(&b.rival, "rival", "", "the `variables` that point at a language model to compare it with")
	flag.IntVar(&b.few, "few", 60, "how many texts both are to read")
	flag.Parse()
	if err := b.measure(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) measure(args []string) (err error) {
	if len(args) == 0 || b.dir == "" {
		return errors.New("run scripts/bench")
	}
	if b.samples, err = load.Samples(args[0]); err != nil {
		return err
	}
	for _, name := range args[1:] {
		if !slices.ContainsFunc(parts, func(p part) bool { return p.name == name }) {
			return fmt.Errorf("there is no part %q; the top of scripts/bench lists them", name)
		}
	}
	if err := b.writeSchema(); err != nil {
		return err
	}
	for _, p := range parts {
		if len(args) == 1 && p.name != "langchain" && p.name != "reader" || slices.Contains(args[1:], p.name) {
			if err := p.run(b); err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
		}
	}
	return nil
}
