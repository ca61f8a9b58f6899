package plan

import (
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/value"
)

// maxIndexed is how many relations and types get built-in examples.
const maxIndexed = 300

// builtins are examples that any graph can have, and some for each of its types and relations.
func builtins(schema graph.Schema) []example {
	var all []example
	add := func(s steps, wordings ...string) {
		for _, text := range wordings {
			words := wordsOf(text)
			slots := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return !isSlot(w) })
			all = append(all, example{question: text, words: words, slots: len(slots), steps: s})
		}
	}
	var none steps
	near := none.then("follow", "direction", "both")
	// A firm's own town is one fact away, and its partners' towns are two.
	places := near.then("follow", "direction", "both").then("union", "b", "s1")
	if types := slices.DeleteFunc(slices.Clone(schema.Types), isNoPlace); len(types) == 1 {
		places = places.then("of_type", "type", types[0].Name)
	}
	places = places.then("geocode")
	add(none.then("facts"), "What is known about e1?", "Tell me about e1.", "Who is e1?")
	add(none.then("paths", "end", "e2"), "How are e1 and e2 connected?", "How is e1 connected with e2?",
		"What links e1 to e2?")
	add(places.then("plot"), "Map the places connected with e1.", "Show on a map where e1 is active.")
	add(places.then("within", "of", "e2", "km", "300"), "Which places connected with e1 are within 300 km of e2?")
	add(places.then("tour").then("plot"), "Plan a route that visits the places connected with e1.")
	add(none.then("geocode").then("distance", "to", "e2"), "How far is e1 from e2?")
	add(none.then("facts").then("report"), "Write a short report on e1.", "Summarise e1.")
	add(none.then("search", "text", "e1 delays"), "Which passages mention e1 and delays?")
	add(none.then("web_search", "text", "sights of e1").then("places_in").then("geocode").then("plot"),
		"Search the web for the sights of e1, and map them.")
	for _, t := range schema.Types[:min(len(schema.Types), maxIndexed)] {
		every := none.then("entities", "type", t.Name)
		add(every, "List every "+t.Name+".")
		add(every.then("count"), "How many "+t.Name+" are there?")
		add(every.then("geocode").then("plot"), "Map every "+t.Name+".")
	}
	for _, r := range schema.Relations[:min(len(schema.Relations), maxIndexed)] {
		name := strings.ReplaceAll(r.Name, "_", " ")
		out, in := none.then("follow", "relation", r.Name), none.then("follow", "relation", r.Name, "direction", "in")
		add(out, "What is the "+name+" of e1?", "e1 "+name+" what?")
		if len(r.Arguments) > 0 && r.Arguments[0].Subject != "" {
			pair := r.Arguments[0]
			every, which := none.then("entities", "type", pair.Subject), "Which "+pair.Subject+" "+name+" "
			switch kind, _ := value.KindOf(pair.Object); kind {
			case graph.Date:
				add(every.then("where", "relation", r.Name, "op", "<", "value", "2000"), which+"before 2000?")
				add(every.then("where", "relation", r.Name, "op", ">", "value", "2000"), which+"after 2000?")
				add(every.then("where", "relation", r.Name, "value", "2000"), which+"in 2000?")
				add(every.then("rank", "by", r.Name, "order", "lowest"), which+"first?")
				add(every.then("rank", "by", r.Name), which+"last?")
				continue
			case graph.Number, graph.Money:
				has := "Which " + pair.Subject + " has "
				add(every.then("where", "relation", r.Name, "op", ">", "value", "500"), which+"more than 500?",
					has+"more than 500 "+name+"?")
				add(every.then("where", "relation", r.Name, "op", "<", "value", "500"), which+"less than 500?",
					has+"fewer than 500 "+name+"?")
				add(every.then("rank", "by", r.Name), which+"the most?", has+"the most "+name+"?")
				add(every.then("rank", "by", r.Name, "order", "lowest"), which+"the least?", has+"the least "+name+"?")
				add(every.then("follow", "relation", r.Name).then("total"),
					"What is the total "+name+" of every "+pair.Subject+"?")
				continue
			case graph.Text:
				continue
			}
			add(every.then("rank", "by", r.Name), which+"the most?")
			add(every.then("rank", "by", r.Name, "direction", "in"), "Which "+pair.Subject+" has the most "+doers(name)+"?")
			add(every.then("group", "by", r.Name), "How many "+pair.Subject+" "+name+" each "+pair.Object+"?")
		}
		add(in, "Who "+name+" e1?")
		add(in.then("count"), "How many "+name+" e1?")
		add(in.then("during", "date", "2015"), "Who "+name+" e1 in 2015?")
		add(out.then("where", "value", "e2").then("exists"), "Is it true that e1 "+name+" e2?")
		add(in.then("follow", "start", "e2", "relation", r.Name, "direction", "in").then("intersect", "b", "s1"),
			"Who "+name+" both e1 and e2?")
	}
	return all
}

// doers makes "suppliers" of "supplies".
func doers(relation string) string {
	return strings.TrimSuffix(strings.TrimSuffix(relation, "s"), "e") + "ers"
}

func isNoPlace(t graph.Type) bool {
	return t.Family != "place" && !slices.Contains([]string{
		"place", "location", "loc", "gpe", "city", "town", "village", "country", "region", "state", "province", "site",
	}, strings.ToLower(t.Name))
}
