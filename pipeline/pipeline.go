// Package pipeline turns a chunk into the claims that its own words support, and measures how well that is done.
// Programs use it through relata.Workspace. The work is done in internal/extract and internal/teach.
package pipeline

import (
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/extract/memory"
	"github.com/relata/relata/internal/teach"
)

type (
	// Options configure an Extractor.
	Options = extract.Options
	// Extractor reads chunks. It writes nothing, and is safe for concurrent use.
	Extractor = extract.Extractor
	// Trial has an extractor read texts that are not in the corpus. It writes nothing.
	Trial = teach.Trial
	// Course says how much Trial.Learn may do with the model, and where it puts what it learns.
	Course = teach.Course
	// Distiller writes files for fine-tuning a student, which is shown a passage and nothing else.
	Distiller = teach.Distiller
)

// NewExtractor checks the options. It is cheap: search indexes are built on first use.
func NewExtractor(o Options) (*Extractor, error) { return extract.New(o) }

// Score compares predictions with the gold texts of the same id. A text without a prediction counts as one with no
// triples; missing says how many there were.
func Score(gold, predicted []graph.Sample, schema graph.Schema) (_ graph.Evaluation, missing int, _ error) {
	return teach.Score(gold, predicted, schema)
}

// ReadSheet returns the passages of a sheet that a person has ticked, and counts the others.
func ReadSheet(text string, schema graph.Schema) (ticked []graph.Sample, unticked int, _ error) {
	return teach.ReadSheet(text, schema)
}

// Taught returns the memories that the decisions in force make.
func Taught(decisions []graph.Decision) []graph.Memory { return memory.Taught(decisions) }
