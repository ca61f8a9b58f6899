package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/relata/relata"
)

// The first release made testdata/parsers-1. It cut the German sentences there at other places than today's rules do.
func TestANewerParserCostsOnlyTheTextThatItChanges(t *testing.T) {
	w := newWorld(t)
	w.must(os.CopyFS(w.dir, os.DirFS("testdata/parsers-1")))
	w.config.Workspace, w.config.Corpus.ChunkSize = filepath.Join(w.dir, "workspace"), 280
	spent := -1
	report, err := w.try(relata.RunOptions{Progress: func(p relata.Progress) {
		if spent < 0 && strings.Contains(p.Notice, "files: 1, chunks: 1") {
			spent = p.Usage.Calls
		}
	}})
	w.must(err)
	w.equal("calls before the notice, chunks read, documents changed", [3]int{spent, report.Chunks,
		report.Changed}, [3]int{0, 1, 1})
	again := w.ingest()
	w.equal("calls and warnings in a rerun", [2]int{again.Calls, len(again.Warnings)}, [2]int{})

	// A new row has the whole file parsed, and the old row keeps its chunks.
	rows, err := os.ReadFile(w.path("c.jsonl"))
	w.must(err)
	w.write("c.jsonl", string(rows), row("2", "Tarn is in Aske."))
	w.equal("chunks read for a new row", w.ingest().Chunks, 1)
	w.sound()
}

func TestAQuotationComesBackWhenItsOriginalGoes(t *testing.T) {
	w := newWorld(t)
	said := w.says("Orlo:Company | supplies | Tarn:Company")
	w.write("1.eml", "From: ilse@orlo.example\nDate: 6 Nov 2024 09:00 +0000\nSubject: Deal\n\n"+said)
	w.write("2.eml", "From: piet@tarn.example\nDate: 7 Nov 2024 09:00 +0000\nSubject: Re: Deal\n\nGood.\n\n> "+said)
	sources := func() string {
		w.ingest()
		fact := w.facts()[0]
		return fmt.Sprint(fact.Sources, " ", fact.Evidence[0].Document)
	}
	w.equal("with both", sources(), "1 1.eml")
	w.remove("1.eml")
	w.equal("with the reply alone", sources(), "1 2.eml")
}

func TestADocumentSettlesTheValuesInItsOtherChunks(t *testing.T) {
	w := newWorld(t)
	w.config.Corpus.ChunkSize = 100
	founded := w.knows("Orlo opened on 02/11/2020.", "Orlo:Company | founded | 02/11/2020:date")
	w.write("a.txt", founded, strings.Repeat("Nothing more is known. ", 9))
	w.holds(fmt.Sprint(w.ingest().Warnings), "a.txt", "02/11/2020")
	w.equal("the date, unsettled", w.facts()[0].Value.Date, "")
	w.write("a.txt", founded, strings.Repeat("Nothing more is known. ", 9), "Written on 25/01/2022.")
	w.equal("warnings", len(w.ingest().Warnings), 0)
	w.equal("the date", w.facts()[0].Value.Date, "2020-11-02")
}

func TestAnImportSettlesItsDatesOrWarns(t *testing.T) {
	const table = "subject,predicate,object,from,until\nIlse Roth,works for,Orlo Mills,02/11/2020,"
	for until, want := range map[string]string{"25/01/2022": "2020-11-02", "01/25/2022": "2020-02-11", "2022": ""} {
		w := newWorld(t)
		path := w.beside("jobs.csv", table+until)
		report := get(w, func(s *relata.Workspace) (relata.Report, error) { return s.Import(w.Context(), path) })
		w.equal("the start", w.facts()[0].Qualifiers[0].Value.Date, want)
		w.equal("a warning", len(report.Warnings) > 0, want == "")
	}
}
