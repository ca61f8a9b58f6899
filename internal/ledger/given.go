package ledger

import (
	"encoding/json"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
)

const (
	// givenFingerprint marks a reading that came from a person or an import. It is never stale and never read again.
	givenFingerprint = "given"
	// A chunk has at least givenLines lines, and about twice as many.
	givenLines = 50
)

// Given turns claims that no text states into a document with a line for each, so that they have evidence, leave
// and are rebuilt like any other.
func Given(id graph.DocumentID, source string, claims []graph.Claim) Batch {
	b := Batch{Readings: map[graph.ChunkID]graph.Reading{}}
	doc := Document{Document: graph.Document{ID: id}, Source: source}
	var text strings.Builder
	for len(claims) > 0 {
		lines := claims[:cut(claims)]
		claims = claims[len(lines):]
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

// cut says how many claims make the next chunk. Their content decides, so that a new row changes only its own chunk.
func cut(claims []graph.Claim) int {
	for n := givenLines; n < len(claims); n++ {
		if c := claims[n]; n == 8*givenLines || digest.Of(c.Subject, c.Predicate, c.Object)%givenLines == 0 {
			return n
		}
	}
	return len(claims)
}

// given reports whether a document is an import or an added fact.
func given(id graph.DocumentID) bool {
	return strings.HasPrefix(string(id), resolve.ImportPrefix) || strings.HasPrefix(string(id), resolve.DecisionPrefix)
}
