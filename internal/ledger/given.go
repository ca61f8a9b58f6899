package ledger

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
)

const (
	// givenFingerprint marks a reading that came from a person or an import. It is never stale and never read again.
	givenFingerprint = "given"
	givenChunkLines  = 50
)

// Given turns claims that no text states into a document with a line for each, so that they have evidence, leave
// and are rebuilt like any other.
func Given(id graph.DocumentID, source string, claims []graph.Claim) Batch {
	b := Batch{Readings: map[graph.ChunkID]graph.Reading{}}
	doc := Document{Document: graph.Document{ID: id}, Source: source}
	var text strings.Builder
	for lines := range slices.Chunk(claims, givenChunkLines) {
		start := text.Len()
		for i, c := range lines {
			from := text.Len()
			text.WriteString(c.Subject + " | " + c.Predicate + " | " + c.Object)
			lines[i].Spans = []graph.Span{{Start: from - start, End: text.Len() - start}}
			text.WriteByte('\n')
		}
		// The id covers types and qualifiers, which the text leaves out, and no chunk of a real document has it.
		content, _ := json.Marshal(lines) // claims always encode
		chunk := graph.Chunk{Text: string(content), Context: []string{"\x00" + givenFingerprint}}.ID()
		b.Readings[chunk] = graph.Reading{Claims: lines, Fingerprint: givenFingerprint}
		doc.Pieces = append(doc.Pieces, Piece{Span: graph.Span{Start: start, End: text.Len() - 1}, Chunk: chunk})
	}
	doc.Text = text.String()
	b.Documents = []Document{doc}
	return b
}
