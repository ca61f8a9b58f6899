package store

import (
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
)

// Document is a document as one store hands it to another.
type Document struct {
	ID       graph.DocumentID
	Metadata map[string]string
	Chunks   []Chunk
}

// Chunk is a chunk at its place, with its part in the graph.
type Chunk struct {
	Start, Page int
	Text        string
	// Citations are the evidence that lies in Text.
	Citations []Citation
	// Entities are the ends of the facts that were read here, sorted.
	Entities []digest.Key
}

// Citation is evidence without its words. Its offsets are in the document.
type Citation struct {
	Fact             digest.Key
	Start, End, Page int
	Tag              Tag
	Naming           bool
}
