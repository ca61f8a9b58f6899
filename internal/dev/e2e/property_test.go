package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
)

// The names meet every rule of resolution, and clash as often as they can.
var tangledNames = []string{
	"Orlo Mills:Company", "ORLO MILLS:Firm", "Orlo Mills Ltd:Company", "Orlo Mills Inc:Company", "Orlo Mils:Company",
	"Orlo:Company", "Orlo:City", "Orlo:Thing", "Velm Textiles:Company", "Tarn Water Board:Company", "TWB:Company",
	"the Supplier:Company", "Ana Roth:Person", "Ana M. Roth:Person", "Roth:Person", "青岚茶厂:Company",
}

const tangledSchema = `relations:
  pays: {}
  supplies: {}
  led by: {single: true}
  married to: {single: true, symmetric: true}
  founded: {object: date}
`

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func tangledSentences(w *world, r *rand.Rand) []string {
	sentences := []string{
		`Orlo Mills Ltd (the "Supplier") signed.`, `Velm Textiles (the "Supplier") signed.`, "The Tarn Water Board (TWB) met.",
		"Orlo Mills, formerly Velm Textiles, grew.",
	}
	for i := range 40 {
		subject, object, year := pick(r, tangledNames), pick(r, tangledNames), fmt.Sprint(1990+r.IntN(4))
		predicate := pick(r, []string{"pays", "led by", "married to", "founded"})
		if predicate == "founded" {
			object = year + ":date"
		}
		triple := subject + " | " + predicate + " | " + object + pick(r, []string{"", "", " | from=" + year, " | until=" + year})
		sentences = append(sentences, w.knows(fmt.Sprintf("Note %d of %s has %s and %s there.",
			i, year, subject[:strings.Index(subject, ":")], object[:strings.Index(object, ":")]), triple))
	}
	return sentences
}

func randomCorrection(w *world, r *rand.Rand) (relata.Correction, bool) {
	facts := w.facts()
	if len(facts) == 0 {
		return relata.Correction{}, false
	}
	fact, name := pick(r, facts), func() string { name, _, _ := strings.Cut(pick(r, tangledNames), ":"); return name }
	subject, document := string(fact.SubjectID), pick(r, []string{"", string(fact.Evidence[0].Document)})
	return pick(r, []relata.Correction{
		{Action: graph.Reject, Fact: fact.ID, Document: document},
		{Action: graph.Accept, Fact: fact.ID, Document: document},
		{Action: graph.Add, Subject: subject, Predicate: "led by", Object: name()},
		{Action: graph.Merge, Subject: name(), Object: subject, Document: document},
		{Action: graph.Split, Subject: name(), Object: name()},
		{Action: graph.Split, Subject: subject, Document: string(fact.Evidence[0].Document)},
		{Action: graph.Rename, Subject: subject, To: name()},
		{Action: graph.Rename, Subject: subject, To: name(), Type: pick(r, []string{"Company", "Person"}), Apart: r.IntN(2) == 0},
		{Action: graph.Correct, Fact: fact.ID, Object: name()},
		{Action: graph.Correct, Fact: fact.ID, From: pick(r, []string{"1990", "2001"})},
		{Action: graph.Retype, Subject: subject, To: pick(r, []string{"Company", "Person", "City"}), Document: document},
	}), true
}

func TestAnyHistoryGivesTheGraphOfAFreshBuild(t *testing.T) {
	for seed := range *propertySeeds {
		t.Run(fmt.Sprint("sqlite/", seed), func(t *testing.T) { randomHistory(newWorld(t), seed) })
	}
	t.Run("neo4j", func(t *testing.T) { randomHistory(newNeo4jWorld(t), 100) })
	for seed := range (*propertySeeds + 1) / 2 {
		t.Run(fmt.Sprint("confidences/", seed), func(t *testing.T) {
			w := newWorld(t)
			w.config.Extract.Reader, w.config.Extract.Escalate = "patterns", new(0.3)
			randomHistory(w, seed)
		})
	}
}

var propertySeeds = flag.Uint64("seeds", 3, "how many random histories to try on the embedded store")

func randomHistory(w *world, seed uint64) {
	r, mishaps := rand.New(rand.NewPCG(seed, 7)), rand.New(rand.NewPCG(seed, 8))
	w.config.Schema, w.config.Corpus = w.beside("schema.yaml", tangledSchema), config.Corpus{ChunkSize: 200}
	if seed%2 == 1 {
		w.config.Workspace = filepath.Join(w.dir, "state", "ws")
	}
	// Only a pair that is always a candidate is the same: a history keeps verdicts that a fresh build never asks for.
	w.edit(func() {
		w.same = func(a, b string) bool {
			return strings.Contains(a+b, "Mils") && strings.Contains(strings.ToLower(a+b), "mills")
		}
	})
	sentences, files := tangledSentences(w, r), map[string][]string{}
	decided, rated := 0, w.config.Extract.Reader != ""
	if rated {
		labelled, err := json.Marshal(w.gold)
		w.must(err)
		w.config.Samples = w.beside("samples.json", string(labelled))
	}
	for step := range 30 {
		if rated && step%5 == 4 {
			w.config.Extract.MinConfidence = new(pick(mishaps, []float64{0, 0.2, 0.4, 0.6}))
		}
		name := fmt.Sprint(r.IntN(8), ".txt")
		switch move := r.IntN(10); {
		case move < 3 || step < 4:
			files[name] = nil
			for range 1 + r.IntN(8) {
				files[name] = append(files[name], pick(r, sentences))
			}
		case move < 5 && files[name] != nil:
			files[name][r.IntN(len(files[name]))] = pick(r, sentences)
		case move == 5 && files[name] != nil:
			text := files[name]
			delete(files, name)
			files[fmt.Sprint(r.IntN(8), ".txt")] = text
		case move == 6:
			delete(files, name)
		case move == 7 && decided > 0:
			_, _ = with(w, func(s *relata.Workspace) (relata.Outcome, error) { return s.Undo(w.Context(), 1+r.IntN(decided)) })
			continue
		default:
			if c, ok := randomCorrection(w, r); ok {
				if _, err := w.tryDecision(c); err == nil {
					decided++
				} else if !errors.Is(err, graph.ErrNotFound) && !errors.Is(err, relata.ErrAmbiguous) && !errors.Is(err, relata.ErrUsage) {
					w.Fatal(err)
				}
			}
			continue
		}
		w.remove("")
		w.must(os.Mkdir(w.path(""), 0o750))
		for _, name := range slices.Sorted(maps.Keys(files)) {
			w.write(name, files[name]...)
		}
		w.write("../drive/shared.txt", sentences[5], sentences[6])
		w.must(os.Symlink(filepath.Join("..", "drive"), w.path("linked")))
		if step >= 4 {
			w = mishap(w, mishaps)
		}
		if step < 4 || mishaps.IntN(4) > 0 {
			w.ingest()
		}
	}
	if rated {
		w.ingest()
	} else {
		renameAfterRejecting(w, r, sentences) // its sentences are no samples, so only the agent can read them
	}
	w.equal("failures", w.status().Failures, []graph.Failure{})
	w.sound()

	// The fresh build meets the decisions first and the documents last.
	fresh := w.fresh()
	l, err := ledger.Open(fresh.config.Workspace, ledger.Write)
	w.must(err)
	for _, d := range get(w, func(s *relata.Workspace) ([]graph.Decision, error) { return s.Decisions(w.Context()) }) {
		_, err := l.Decide(w.Context(), d, nil)
		w.must(err)
	}
	if rated {
		// Which chunks were escalated depends on the history, so it is given the same readings.
		documents := append(slices.Collect(maps.Keys(files)), "linked/shared.txt")
		w.must(l.Commit(w.Context(), ledger.Batch{Readings: readings(w, documents)}))
		fresh.config.Extract.Escalate = nil
	}
	w.must(l.Close())
	fresh.ingest()
	w.equal("the export", w.export(), fresh.export())
	w.equal("the review queue", reviewOrder(w), reviewOrder(fresh))
	if n := strings.Count(w.export(), `"confidence"`); rated && (n == 0 || w.status().Usage.Calls == 0) {
		w.Fatalf("seed %d tests little: %d confidences, %+v", seed, n, w.status())
	}
	if decided == 0 || w.status().Facts == 0 {
		w.Fatalf("seed %d tests little: %d decisions, %+v", seed, decided, w.status())
	}
}

func readings(w *world, documents []string) map[graph.ChunkID]graph.Reading {
	l, err := ledger.Open(w.config.Workspace, ledger.Read)
	w.must(err)
	defer func() { w.must(l.Close()) }()
	all := map[graph.ChunkID]graph.Reading{}
	for _, name := range documents {
		chunks, err := l.ChunksOf(w.Context(), graph.DocumentID(name))
		w.must(err)
		for _, id := range chunks {
			all[id], err = l.Reading(id)
			w.must(err)
		}
	}
	return all
}

// reviewOrder gives why each fact waits and its confidence, in order. Which of equals is first depends on the history.
func reviewOrder(w *world) (order []string) {
	queue := get(w, func(s *relata.Workspace) (relata.Review, error) {
		return s.Review(w.Context(), relata.ReviewOptions{Limit: 1000})
	})
	for _, item := range queue.Items {
		if item.Fact != nil && item.Kind != "conflict" {
			order = append(order, fmt.Sprint(item.Reason, item.Fact.Confidence))
		}
	}
	return order
}
