package wording_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/internal/ask/plan/wording"
)

func question(text string) wording.Question {
	before, after, _ := strings.Cut(text, "X")
	return wording.Question{Before: strings.Fields(before), After: strings.Fields(after)}
}

func path(relations ...string) (hops []wording.Hop) {
	for _, relation := range relations {
		hops = append(hops, wording.Hop{Relation: relation, Direction: "out"})
	}
	return hops
}

// trained has seen two hops only, and never a boss's town.
func trained() *wording.Model {
	var samples []wording.Sample
	people := [][2]string{{"boss", "manager"}, {"chief", "manager"}, {"pupil", "trains"}, {"pal", "knows"}}
	for _, first := range people {
		for _, second := range append(people, [2]string{"town", "lives in"}, [2]string{"trade", "works as"}) {
			if first[0] == "boss" && second[0] == "town" {
				continue
			}
			for _, form := range []string{"what is X 's A 's B", "the B of X 's A", "who is the B of the A of X"} {
				text := strings.NewReplacer("A", first[0], "B", second[0]).Replace(form)
				samples = append(samples, wording.Sample{Question: question(text), Path: path(first[1], second[1])})
			}
		}
	}
	return wording.Train(samples)
}

func TestNewCombinationsAndLengthsAreRead(t *testing.T) {
	model := trained()
	for text, want := range map[string][]wording.Hop{
		"what is X 's boss 's town":                    path("manager", "lives in"),
		"the town of X":                                path("lives in"),
		"the trade of the pal of X 's pupil":           path("trains", "knows", "works as"),
		"what is X 's boss 's chief 's pupil 's trade": path("manager", "manager", "trains", "works as"),
	} {
		if got, p := model.Read(question(text)); !slices.Equal(got, want) || p <= 0 || p > 1.0001 {
			t.Errorf("%s: %v, with probability %v", text, got, p)
		}
	}
	if !model.Cues("hometown", "lives in") || model.Cues("town", "manager") || model.Knows("salary") {
		t.Error("the words are misread")
	}
}

func TestNothingIsReadWithoutSamplesOrPastTheLimit(t *testing.T) {
	if got, _ := wording.Train(nil).Read(question("the town of X")); got != nil {
		t.Error(got)
	}
	if got, _ := trained().Read(question(strings.Repeat("the town of ", 20) + "X")); got != nil {
		t.Error(got)
	}
}
