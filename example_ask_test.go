package relata_test

import (
	"context"
	"fmt"
	"log"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

func ExampleWorkspace_Run() {
	w, cleanUp := ingested()
	defer cleanUp()

	answer, err := w.Run(context.Background(), `
		person = entity(name="Ilse Roth")
		firms  = follow(start=person, relation="runs")
		answer = follow(start=firms, relation="based in")`, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Value)
	for _, c := range answer.Evidence {
		fmt.Printf("[%d] %s\n", c.Number, c.Quote)
	}
	// Output:
	// [Velm]
	// [1] Ilse Roth runs Orlo Mills.
	// [2] Orlo Mills is based in Velm.
}

// A question that is worded like a saved program's needs no model.
func ExampleWorkspace_Ask() {
	ctx := context.Background()
	w, cleanUp := ingested()
	defer cleanUp()

	_, err := w.SaveProgram(ctx, graph.Program{
		Name: "links", Question: "How many links has Velm?", Text: "it = entity('Velm')\nknown = facts(it)\ncount(known)",
	})
	if err != nil {
		log.Fatal(err)
	}
	answer, err := w.Ask(ctx, "How many links has Orlo Mills?", relata.AskOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Outcome, answer.Value, answer.Usage.Calls)
	// Output: answered 2 0
}

func ExampleWorkspace_Verify() {
	w, cleanUp := ingested()
	defer cleanUp()

	verification, err := w.Verify(context.Background(), "Orlo Mills | based in | Velm\nIlse Roth | runs | Tarn Bank")
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range verification.Findings {
		fmt.Println(finding.Object, finding.Support)
	}
	// Output:
	// Velm supported
	// Tarn Bank unknown
}
