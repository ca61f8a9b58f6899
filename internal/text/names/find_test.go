package names_test

import (
	"slices"
	"testing"

	"github.com/relata/relata/internal/text/names"
)

func TestANameIsFoundAsWrittenAndOnWordBoundaries(t *testing.T) {
	for _, c := range []struct {
		text, name string
		want       []string
	}{
		{"ORLO\nMills and Orloff Mills", "orlo mills", []string{"ORLO\nMills"}},
		{"Zoe\u0308 met Zoe.", "Zoë", []string{"Zoe\u0308"}},
		{"Zoe\u0308 met Zoe.", "Zoe", []string{"Zoe"}},
		{"Kevin O 'Brien", "O’Brien", []string{"O 'Brien"}},
		{"a notable table", "not able", nil},
		{"林小禾在青岚茶厂工作", "青岚茶厂", []string{"青岚茶厂"}},
		{"ＩＢＭの工場", "IBM", []string{"ＩＢＭ"}},
		{"Part 12, Part 1.", "Part 1", []string{"Part 1"}},
		{"anything", " ", nil},
	} {
		var got []string
		for _, span := range names.NewFinder(c.text).All(c.name) {
			got = append(got, c.text[span.Start:span.End])
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q in %q: got %q, want %q", c.name, c.text, got, c.want)
		}
	}
}

func TestADateIsFoundInsideATimestamp(t *testing.T) {
	finder := names.NewFinder("Paid at 2024-03-05T10:30:00Z for part 2024-03-06TX.")
	if len(finder.All("2024-03-05")) != 1 || len(finder.All("2024-03-06")) != 0 {
		t.Errorf("found %v and %v", finder.All("2024-03-05"), finder.All("2024-03-06"))
	}
}
