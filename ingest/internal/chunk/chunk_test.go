package chunk_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest/internal/chunk"
	"github.com/relata/relata/internal/text/sentence"
)

// split returns the texts of the pieces, after checking what Split promises of any input.
func split(t *testing.T, text string, size int) []string {
	t.Helper()
	var texts []string
	at := 0
	for _, p := range chunk.Split(text, chunk.Layout{}, size) {
		part := text[p.Start:p.End]
		if p.Start < at || strings.TrimSpace(text[at:p.Start]) != "" {
			t.Fatalf("piece %v overlaps or leaves out text after %d", p.Span, at)
		}
		if part == "" || len(part) > size || part != strings.TrimSpace(part) || !utf8.ValidString(part) {
			t.Fatalf("bad piece %q", part)
		}
		texts, at = append(texts, part), p.End
	}
	if strings.TrimSpace(text[at:]) != "" {
		t.Fatalf("left out %q", text[at:])
	}
	return texts
}

func TestShortDocuments(t *testing.T) {
	if got := split(t, " \n\n", 100); len(got) != 0 {
		t.Errorf("a blank document gave %q", got)
	}
	if got := split(t, "\nIlse runs Orlo.\n\nOrlo is in Velm.\n", 33); len(got) != 1 {
		t.Errorf("a document that just fits gave %q", got)
	}
}

func TestTextWithoutSpacesIsCutAtSentences(t *testing.T) {
	for _, piece := range split(t, strings.Repeat("茶厂开门。", 400), 500) {
		if strings.ReplaceAll(piece, "茶厂开门。", "") != "" {
			t.Fatalf("cut inside a sentence: %q", piece)
		}
	}
}

func TestTextWithoutFullStopsIsCutAtRunes(t *testing.T) {
	text := strings.Repeat("茶厂开门", 1<<20/12)
	for _, size := range []int{100, 4000} {
		if got := split(t, text, size); len(got) > 2*len(text)/size {
			t.Errorf("%d pieces of up to %d bytes", len(got), size)
		}
	}
}

func prose(r *rand.Rand, _ int) string {
	words := strings.Fields("mill steel river bank town sold built joined the a of near old firm north trade")
	s := "The"
	for range 5 + r.IntN(25) {
		s += " " + words[r.IntN(len(words))]
	}
	return s + ". "
}

func TestAnEditChangesOnlyNearbyPieces(t *testing.T) {
	for name, next := range map[string]func(r *rand.Rand, i int) string{
		"one paragraph": prose,
		"paragraphs": func(r *rand.Rand, i int) string {
			return prose(r, i) + strings.Repeat("\n\n", r.IntN(5)/4)
		},
		"numbered lines": func(_ *rand.Rand, i int) string {
			return fmt.Sprintf("Part %d is made by Orlo Mills.\n", i)
		},
		"one sentence": func(*rand.Rand, int) string { return "The mill opens at dawn and shuts at dusk. " },
		"a cycle": func(_ *rand.Rand, i int) string {
			return fmt.Sprintf("Gate %d opens at dawn each day. ", i%7)
		},
		"three, shuffled": func(r *rand.Rand, _ int) string {
			return fmt.Sprintf("Gate %d opens at dawn and shuts at dusk. ", r.IntN(3))
		},
	} {
		t.Run(name, func(t *testing.T) {
			const size, edits = 4000, 200
			r := rand.New(rand.NewPCG(1, 2))
			var all []string
			for length := 0; length < 12*size; length += len(all[len(all)-1]) {
				all = append(all, next(r, len(all)))
			}
			text := strings.Join(all, "")
			known := split(t, text, size)
			fill := float64(len(text)) / float64(len(known)*size)
			local := 0
			for range edits {
				// Insert, replace or delete one sentence.
				i, kind := r.IntN(len(all)), r.IntN(3)
				edited := strings.Join(all[:i], "") + []string{prose(r, i) + all[i], prose(r, i), ""}[kind] +
					strings.Join(all[i+1:], "")
				fresh := map[string]bool{}
				for _, piece := range split(t, edited, size) {
					if !slices.Contains(known, piece) {
						fresh[piece] = true
					}
				}
				if len(fresh) <= 3 {
					local++
				}
			}
			t.Logf("%d of %d edits changed at most 3 pieces; pieces are %.0f%% full", local, edits, 100*fill)
			if local < edits*95/100 || fill < 0.6 {
				t.Fail()
			}
		})
	}
}

func TestPiecesSplitIntoTheDocumentsSentences(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	parts := []string{"Dr. J. K. Roth joined\nOrlo Inc. in 1999. ", "茶厂开门。", "\n\n## Staff\n",
		"\n- An item. ",
		"\n| Ilse | Runs Orlo. Lives in Velm. |\n",
		`He said "Go." `, "\n\n" + strings.Repeat("on and ", 400) + "\n\n"}
	text := ""
	for range 300 {
		text += parts[r.IntN(len(parts))]
	}
	var got []graph.Span
	for _, p := range chunk.Split(text, chunk.Layout{}, 1500) {
		for _, s := range sentence.Split(text[p.Start:p.End]) {
			got = append(got, graph.Span{Start: p.Start + s.Start, End: p.Start + s.End})
		}
	}
	if want := sentence.Split(text); !slices.Equal(got, want) {
		t.Errorf("the pieces hold %d sentences, the document %d, or their spans differ", len(got), len(want))
	}
}

func TestContextIsTheOpenHeadingsAndTableHeader(t *testing.T) {
	text := "skipped\n# Orlo\n\n## Staff\n\n| Name | Role |\n" + strings.Repeat("| Ilse | Director |\n", 20) +
		"\n## Sites\n\n" + strings.Repeat("A mill stands in Velm. ", 20)
	find := func(s string) graph.Span {
		return graph.Span{Start: strings.Index(text, s), End: strings.Index(text, s) + len(s)}
	}
	layout := chunk.Layout{
		Start: len("skipped\n"),
		Headings: []chunk.Heading{
			{Span: find("# Orlo"), Level: 1}, {Span: find("## Staff"), Level: 2}, {Span: find("## Sites"), Level: 2},
		},
		Tables: []chunk.Table{{Header: find("| Name | Role |"), End: find("\n\n## Sites").Start}},
	}
	want := map[string][]graph.Span{
		"# Orlo": nil,
		"| Ilse": {find("# Orlo"), find("## Staff"), find("| Name | Role |")},
		"## Sit": {find("# Orlo")},
		"A mill": {find("# Orlo"), find("## Sites")},
	}
	seen := map[string]bool{}
	for _, p := range chunk.Split(text, layout, 120) {
		opening := text[p.Start : p.Start+6]
		seen[opening] = true
		if context, ok := want[opening]; !ok || !slices.Equal(p.Context, context) {
			t.Errorf("piece %q has context %v, want %v", text[p.Start:p.End], p.Context, context)
		}
	}
	if !seen["| Ilse"] || !seen["A mill"] {
		t.Errorf("pieces start only with %v", seen)
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("Dr. Roth runs Orlo.\n\n- 茶厂开门。\n| a | b |", uint8(9))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		split(t, strings.ToValidUTF8(text, ""), utf8.UTFMax+int(size))
	})
}

func BenchmarkSplit(b *testing.B) {
	r := rand.New(rand.NewPCG(5, 6))
	var text strings.Builder
	for text.Len() < 10<<20 {
		text.WriteString(prose(r, 0))
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		chunk.Split(text.String(), chunk.Layout{}, 4000)
	}
}
