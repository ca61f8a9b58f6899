package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relata/relata/config"
)

// reader is whole ingests with a trained reader and, if there is a language model, both on the same few texts.
func (b *bench) reader() error {
	if b.trained == "" {
		return errors.New("set READER to a folder that relata train wrote")
	}
	// Fetching the runtime needs the user's proxy and index, but nothing may reach their model or database.
	b.model = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		maker, _, _ := strings.Cut(variable, "_")
		kept := strings.HasPrefix(variable, "RELATA_CACHE=") || strings.HasPrefix(variable, "RELATA_ONNXRUNTIME=")
		return !kept && slices.Contains([]string{"RELATA", "OPENAI", "AZURE", "NEO4J"}, maker)
	})
	read := func(texts int, args ...string) (r result, err error) {
		if err = b.writeCorpus(texts); err == nil {
			r, err = b.fresh(config.SQLite, append(args, corpusFile)...)
		}
		return r, err
	}
	var few result
	// The first run may download, so it is not the one that is compared.
	for _, texts := range []int{1, len(b.samples), len(b.samples), b.few} {
		var err error
		if few, err = read(texts, "--reader", b.trained); err != nil {
			return err
		}
		fmt.Printf("reader, %d texts: %s; %.1f texts a second\n", texts, few, float64(texts)/few.seconds)
	}
	if b.model = strings.Fields(b.rival); b.rival == "" {
		return nil
	}
	// The reader judges no names, so the model must not spend time on that either.
	settings := filepath.Join(b.dir, "rival.yaml")
	if err := os.WriteFile(settings, []byte("extract: {skip_near_matches: true}\n"), 0o600); err != nil {
		return err
	}
	slow, err := read(b.few, "--config", settings, "--concurrency", "2")
	// A small model gives no usable reply for the odd chunk, and has read it all the same.
	if err != nil && slow.Facts > 0 {
		fmt.Println("the model failed on some chunks")
		err = nil
	}
	if err == nil {
		fmt.Printf("model, %d texts: %.0f s, %d calls, %d facts; the reader is %.0f times as fast\n", b.few, slow.seconds,
			slow.Calls, slow.Facts, slow.seconds/few.seconds)
	}
	return err
}
