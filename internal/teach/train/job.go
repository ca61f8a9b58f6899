package train

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/text/sentence"
)

const (
	englishEncoder      = "deepset/roberta-base-squad2"
	multilingualEncoder = "distilbert/distilbert-base-multilingual-cased"

	// One text in heldOutShare is held out, up to about maxHeldOut.
	heldOutShare, maxHeldOut = 10, 300
	// method changes when a checkpoint of an earlier release can no longer be continued.
	method = "2"
)

// job is what python/job.py reads.
type job struct {
	// Recipe identifies all the rest.
	Recipe   string       `json:"recipe"`
	Encoder  string       `json:"encoder"`
	Epochs   int          `json:"epochs"`
	Schema   graph.Schema `json:"schema"`
	Training []text       `json:"training"`
	HeldOut  []text       `json:"held_out"`
}

type text struct {
	Sentences []string       `json:"sentences"`
	Triples   []graph.Triple `json:"triples"`

	key digest.Key
}

// newJob splits the samples by a hash of their words, so that their order does not matter.
func newJob(schema graph.Schema, samples []graph.Sample, o Options) (job, error) {
	vocabulary := ground.NewVocabulary(schema)
	if vocabulary.Open() {
		return job{}, mark.Usagef("a reader is trained for a fixed list of relations; give --schema or --samples")
	}
	var texts []text
	met, useful := map[digest.Key]bool{}, 0
	for _, sample := range samples {
		if t := newText(vocabulary, sample); len(t.Sentences) > 0 && !met[t.key] {
			texts, met[t.key], useful = append(texts, t), true, useful+min(1, len(t.Triples))
		}
	}
	if useful < heldOutShare {
		return job{}, mark.Usagef("training needs at least %d texts with facts, and a few hundred to be of use, but there "+
			"are %d; give --samples, or have the model read more with `relata ingest`", heldOutShare, useful)
	}
	// Texts with facts come first, so both parts get their share of them.
	slices.SortFunc(texts, func(a, b text) int {
		return cmp.Or(min(1, len(b.Triples))-min(1, len(a.Triples)), cmp.Compare(a.key, b.key))
	})
	j := job{Encoder: cmp.Or(o.Encoder, defaultEncoder(samples)), Epochs: o.Epochs, Schema: schema}
	for i, t := range texts {
		if i%max(heldOutShare, len(texts)/maxHeldOut) == 0 {
			j.HeldOut = append(j.HeldOut, t)
		} else {
			j.Training = append(j.Training, t)
		}
	}
	content, err := json.Marshal(j)
	j.Recipe = digest.Of(method, string(content)).String()
	return j, err
}

// newText keeps the triples that are asserted and in the schema. So a denial or a plan that was read as such teaches
// the reader to pass over its like.
func newText(vocabulary *ground.Vocabulary, sample graph.Sample) text {
	t := text{Triples: []graph.Triple{}, key: digest.Of(oneLine(sample.Text))}
	end := 0
	for i, span := range sentence.Split(sample.Text) {
		if i > 0 && span.Start > end {
			t.Sentences[i-1] += " "
		}
		t.Sentences, end = append(t.Sentences, oneLine(sample.Text[span.Start:span.End])), span.End
	}
	for _, triple := range sample.Triples {
		relation, known := vocabulary.Relation(triple.Predicate)
		if stance := triple.Qualifiers[ground.Stance]; known && (stance == "" || strings.EqualFold(stance, "asserted")) {
			t.Triples = append(t.Triples, graph.Triple{Subject: oneLine(triple.Subject), SubjectType: triple.SubjectType,
				Predicate: relation.Name, Object: oneLine(triple.Object), ObjectType: triple.ObjectType})
		}
	}
	return t
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// defaultEncoder takes the texts for English if nearly all their letters are ASCII and its commonest words are common
// in them: about one word in six is one of these in English prose, and next to none in other languages.
func defaultEncoder(samples []graph.Sample) string {
	commonest := []string{"the", "of", "and", "to", "for", "with", "by", "that", "from", "at"}
	var letters, foreign, words, common int
	for _, sample := range samples {
		for word := range strings.FieldsFuncSeq(strings.ToLower(sample.Text), func(r rune) bool { return !unicode.IsLetter(r) }) {
			if words++; slices.Contains(commonest, word) {
				common++
			}
			for _, r := range word {
				if letters++; r > unicode.MaxASCII {
					foreign++
				}
			}
		}
	}
	if 20*foreign < letters && 20*common > words {
		return englishEncoder
	}
	return multilingualEncoder
}
