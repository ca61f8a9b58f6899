package relata_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/dev/standin"
)

// exampleProject writes two documents, and returns settings with a stand-in for the model so that the examples run
// offline. A program would call config.Load("") instead.
func exampleProject() (settings config.Config, docs string, cleanUp func()) {
	gold := []graph.Sample{
		{Text: "Ilse Roth runs Orlo Mills.", Triples: []graph.Triple{{Subject: "Ilse Roth", Predicate: "runs", Object: "Orlo Mills"}}},
		{Text: "Orlo Mills is based in Velm.", Triples: []graph.Triple{{Subject: "Orlo Mills", Predicate: "based in", Object: "Velm"}}},
	}
	docs, err := os.MkdirTemp("", "relata-example-")
	if err != nil {
		log.Fatal(err)
	}
	for i, name := range []string{"people.txt", "places.txt"} {
		if err := os.WriteFile(filepath.Join(docs, name), []byte(gold[i].Text), 0o600); err != nil {
			log.Fatal(err)
		}
	}
	model := httptest.NewServer(standin.New(gold))
	settings = config.Config{
		Workspace: filepath.Join(docs, ".relata"),
		Model:     config.Model{BaseURL: model.URL + "/v1", Name: "stand-in"},
	}
	return settings, docs, func() { model.Close(); _ = os.RemoveAll(docs) }
}

// ingested returns a workspace that has read the example project.
func ingested() (w *relata.Workspace, cleanUp func()) {
	settings, docs, remove := exampleProject()
	w, err := relata.Open(settings)
	if err == nil {
		_, err = w.Ingest(context.Background(), []string{docs}, relata.RunOptions{})
	}
	if err != nil {
		log.Fatal(err)
	}
	return w, func() { _ = w.Close(); remove() }
}

func Example() {
	ctx := context.Background()
	settings, docs, cleanUp := exampleProject()
	defer cleanUp()

	w, err := relata.Open(settings)
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = w.Close() }()
	report, err := w.Ingest(ctx, []string{docs}, relata.RunOptions{MaxTokens: 100_000})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Calls, "calls")
	for fact, err := range w.Facts(ctx) {
		if err != nil {
			log.Fatal(err)
		}
		e := fact.Evidence[0]
		fmt.Printf("%s | %s | %s: %q in %s\n", fact.Subject, fact.Predicate, fact.Object, e.Quote, e.Document)
	}
	// Output:
	// 2 calls
	// Ilse Roth | runs | Orlo Mills: "Ilse Roth runs Orlo Mills." in people.txt
	// Orlo Mills | based in | Velm: "Orlo Mills is based in Velm." in places.txt
}

func ExampleWorkspace_Entity() {
	w, cleanUp := ingested()
	defer cleanUp()

	profiles, err := w.Entity(context.Background(), "ORLO MILLS LTD", relata.QueryOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(profiles[0].Name, "has", profiles[0].TotalFacts, "facts")
	// Output: Orlo Mills has 2 facts
}

func ExampleWorkspace_Search() {
	w, cleanUp := ingested()
	defer cleanUp()

	hits, err := w.Search(context.Background(), "who is roth?", relata.QueryOptions{Limit: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(hits.Entities[0].Name)
	// Output: Ilse Roth
}

func ExampleWorkspace_Path() {
	w, cleanUp := ingested()
	defer cleanUp()

	found, err := w.Path(context.Background(), "Ilse Roth", "Velm", relata.QueryOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, fact := range found.Paths[0] {
		fmt.Println(fact.Evidence[0].Quote)
	}
	// Output:
	// Ilse Roth runs Orlo Mills.
	// Orlo Mills is based in Velm.
}

func ExampleWorkspace_Decide() {
	w, cleanUp := ingested()
	defer cleanUp()

	outcome, err := w.Decide(context.Background(), relata.Correction{
		Action: graph.Reject, Subject: "Orlo Mills", Predicate: "based in", Object: "Velm",
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("decision", outcome.Decision.ID, "removed", len(outcome.Lost), "fact")
	// Output: decision 1 removed 1 fact
}
