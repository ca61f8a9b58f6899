// Command measure scores the rules that join names within a document, with no model.
//
//	go run ./internal/dev/aliases [-errors] FILE
//
// FILE is JSON Lines in Re-DocRED's shape: a text, and its entities with their types and aliases.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/resolve"
)

type passage struct {
	Text     string
	Entities []struct {
		Type    string
		Aliases []string
	}
}

func main() {
	log.SetFlags(0)
	showErrors := flag.Bool("errors", false, "list the pairs that were wrongly joined")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: measure [-errors] FILE")
	}
	file, err := os.Open(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	var right, joined, gold float64
	for decoder := json.NewDecoder(file); decoder.More(); {
		var p passage
		if err := decoder.Decode(&p); err != nil {
			log.Fatal(err)
		}
		mentions, truth := p.mentions()
		entities := resolved(p.Text, mentions)
		for i, a := range mentions {
			for j, b := range mentions[:i] {
				if a.Name == b.Name {
					continue
				}
				same := slices.ContainsFunc(truth[a], func(entity int) bool { return slices.Contains(truth[b], entity) })
				if same {
					gold++
				}
				if entities[i] != entities[j] {
					continue
				}
				if joined++; same {
					right++
				} else if *showErrors {
					fmt.Printf("%s %q ~ %q\n", a.Type, a.Name, b.Name)
				}
			}
		}
	}
	fmt.Printf("precision %.3f, recall %.3f (%.0f right of %.0f joined; %.0f gold pairs)\n", right/joined, right/gold, right, joined, gold)
}

// mentions returns the distinct names, other than times and numbers, and the gold entities of each.
func (p passage) mentions() (mentions []graph.Mention, truth map[graph.Mention][]int) {
	truth = map[graph.Mention][]int{}
	for i, e := range p.Entities {
		for _, alias := range e.Aliases {
			if m := (graph.Mention{Name: alias, Type: e.Type}); e.Type != "TIME" && e.Type != "NUM" {
				if truth[m] = append(truth[m], i); len(truth[m]) == 1 {
					mentions = append(mentions, m)
				}
			}
		}
	}
	return mentions, truth
}

// resolved returns each mention's entity. Its claims relate no two names, so the rules have only text and types.
func resolved(text string, mentions []graph.Mention) []string {
	chunk := resolve.Chunk{Text: text}
	for _, m := range mentions {
		chunk.Claims = append(chunk.Claims, graph.Claim{Subject: m.Name, SubjectType: m.Type, Value: &graph.Value{}})
	}
	rules := resolve.New(graph.Schema{}, resolve.Given{})
	statements, share := rules.Read(resolve.Document{Chunks: []resolve.Chunk{chunk}})
	names := map[resolve.NameID]*resolve.Name{}
	var all []*resolve.Name
	for _, use := range share.Uses {
		if names[use.NameID] == nil {
			names[use.NameID] = &resolve.Name{NameID: use.NameID}
			all = append(all, names[use.NameID])
		}
		names[use.NameID].Count(use.Spelling, 1)
	}
	rules.Cluster(all, share.Links, nil)
	entities := make([]string, len(statements))
	for i, s := range statements {
		entities[i] = names[s.Subject].Entity.String()
	}
	return entities
}
