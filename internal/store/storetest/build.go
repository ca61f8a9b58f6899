package storetest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
)

// Ledger opens a new workspace for the length of a test.
func Ledger(t testing.TB) *ledger.Ledger {
	t.Helper()
	return OpenLedger(t, t.TempDir())
}

// OpenLedger opens a folder's workspace for the length of a test.
func OpenLedger(t testing.TB, dir string) *ledger.Ledger {
	t.Helper()
	l, err := ledger.Open(dir, ledger.Write)
	Must(t, err)
	t.Cleanup(func() { Must(t, l.Close()) })
	return l
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Commit commits batches as one.
func Commit(t testing.TB, l *ledger.Ledger, batches ...ledger.Batch) {
	t.Helper()
	all := ledger.Batch{Readings: map[graph.ChunkID]graph.Reading{}}
	for _, b := range batches {
		maps.Copy(all.Readings, b.Readings)
		all.Removed, all.Documents = append(all.Removed, b.Removed...), append(all.Documents, b.Documents...)
	}
	Must(t, l.Commit(t.Context(), all))
}

// Claim states a fact between two entities of the type Thing.
func Claim(subject, predicate, object string) graph.Claim {
	return graph.Claim{
		Subject: subject, SubjectType: "Thing", Predicate: predicate, Object: object, ObjectType: "Thing",
	}
}

// ValueClaim states a fact whose object is a value.
func ValueClaim(subject, predicate string, value graph.Value) graph.Claim {
	c := Claim(subject, predicate, value.Text)
	c.ObjectType, c.Value = string(value.Kind), &value
	return c
}

// Document writes a text that has a sentence for each claim, and a paragraph for each chunk.
func Document(id graph.DocumentID, chunks ...[]graph.Claim) ledger.Batch {
	b := ledger.Batch{Readings: map[graph.ChunkID]graph.Reading{}}
	doc := ledger.Document{Document: graph.Document{ID: id}, Source: string(id)}
	var text strings.Builder
	for _, claims := range chunks {
		start := text.Len()
		reading := graph.Reading{Fingerprint: "test"}
		for i, c := range claims {
			if i > 0 {
				text.WriteByte(' ')
			}
			from := text.Len()
			text.WriteString(c.Subject + " " + c.Predicate + " " + c.Object + ".")
			c.Spans = []graph.Span{{Start: from - start, End: text.Len() - start}}
			reading.Claims = append(reading.Claims, c)
		}
		content := graph.Chunk{Text: text.String()[start:]}
		for _, c := range claims {
			// The text leaves these out, and must not share a reading with one that has others.
			for _, q := range c.Qualifiers {
				content.Context = append(content.Context, q.Name, q.Value.Text)
			}
			if c.Confidence > 0 {
				content.Context = append(content.Context, fmt.Sprint(c.Subject, c.Predicate, c.Object, c.Confidence))
			}
			if c.Stance != "" {
				content.Context = append(content.Context, string(c.Stance))
			}
		}
		chunk := content.ID()
		b.Readings[chunk] = reading
		doc.Pieces = append(doc.Pieces, ledger.Piece{Span: graph.Span{Start: start, End: text.Len()}, Chunk: chunk})
		text.WriteString("\n\n")
	}
	doc.Text = text.String()
	b.Documents = []ledger.Document{doc}
	return b
}

// Says is a Document of one chunk.
func Says(id graph.DocumentID, claims ...graph.Claim) ledger.Batch { return Document(id, claims) }

// Parts is a Document in which each of n parts is made by one hub.
func Parts(id graph.DocumentID, n int) ledger.Batch {
	chunks := make([][]graph.Claim, (n+49)/50)
	for i := range n {
		chunks[i/50] = append(chunks[i/50], Claim(fmt.Sprint("Part ", i), "made by", "Orlo Mills"))
	}
	return Document(id, chunks...)
}

var (
	randomNames = []string{
		"Orlo Mills", "ORLO MILLS", "Orlo Mills Ltd", "Tarn Bank", "Velm", "Ilse Roth", "Ana Roth", "C++",
		"青岚茶厂", "青山水厂",
	}
	randomPredicates = []string{"works for", "WORKS_FOR", "supplies", "based in", "partner of", "供应商"}
	randomTypes      = []string{"Company", "Organization", "Company", "Person"}
	randomSchema     = graph.Schema{Relations: []graph.Relation{
		{Name: "based in", Single: true}, {Name: "partner of", Symmetric: true},
	}}
)

// Edit makes one random change: it writes or removes a document, or decides. The names are few, so that facts gather
// sources and entities merge, change type and come apart.
func Edit(t testing.TB, l *ledger.Ledger, r *rand.Rand) {
	t.Helper()
	Must(t, l.SetSchema(t.Context(), randomSchema))
	pick := func(from []string) string { return from[r.IntN(len(from))] }
	mention := func() []graph.Mention { return []graph.Mention{{Name: pick(randomNames), Type: pick(randomTypes)}} }
	id := graph.DocumentID(fmt.Sprintf("d%d.txt", r.IntN(8)))
	switch n := r.IntN(10); {
	case n < 2:
		Commit(t, l, ledger.Batch{Removed: []graph.DocumentID{id}})
	case n < 4:
		d := graph.Decision{Subject: mention()}
		switch d.Action = []graph.Action{graph.Merge, graph.Split, graph.Add, graph.Retype}[r.IntN(4)]; d.Action {
		case graph.Retype:
			d.To = pick(randomTypes)
		case graph.Add:
			d.Predicate, d.Object = pick(randomPredicates), mention()
		default:
			d.Object = mention()
		}
		_, err := l.Decide(t.Context(), d, nil)
		Must(t, err)
	default:
		chunks := make([][]graph.Claim, 1+r.IntN(3))
		for i := range chunks {
			rated := r.IntN(4) > 0
			chunks[i] = []graph.Claim{Claim("Velm", "supplies", "Tarn Bank")}
			for range r.IntN(5) {
				c := Claim(pick(randomNames), pick(randomPredicates), pick(randomNames))
				c.SubjectType, c.ObjectType = pick(randomTypes), pick(randomTypes)
				year := fmt.Sprint(1990 + r.IntN(3))
				switch date := (graph.Value{Kind: graph.Date, Text: year, Date: year}); r.IntN(5) {
				case 0:
					c = ValueClaim(c.Subject, "founded", date)
				case 1:
					c.Qualifiers = []graph.Qualifier{{Name: graph.From, Value: date}}
				case 2:
					c.Qualifiers = []graph.Qualifier{{Name: pick([]string{graph.On, graph.Until, graph.From}), Value: date}}
					c.Stance = graph.Stance(pick([]string{"", "", "denied"}))
				}
				chunks[i] = append(chunks[i], c)
			}
			for c := 0; rated && c < len(chunks[i]); c++ {
				chunks[i][c].Confidence = float64(1+r.IntN(5)) / 5
			}
		}
		Commit(t, l, Document(id, chunks...))
	}
}
