package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/agent"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/extract/memory"
	"github.com/relata/relata/internal/extract/patterns"
	"github.com/relata/relata/internal/extract/retrieve"
	"github.com/relata/relata/internal/extract/retry"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
)

// The values of Options.Reader that are not folders.
const (
	Agent    = "agent"
	Patterns = patterns.Name
)

// NeedsModel reports whether a value of Options.Reader reads with a language model.
func NeedsModel(reader string) bool { return reader == "" || reader == Agent }

// Trained reports whether a value of Options.Reader is the folder of a trained reader.
func Trained(reader string) bool { return !NeedsModel(reader) && reader != Patterns }

// CheckReader refuses a value of Options.Reader that is neither a reader's name nor anything on disk.
func CheckReader(reader string) error {
	if _, err := os.Stat(reader); Trained(reader) && errors.Is(err, fs.ErrNotExist) {
		return hint.Add(fmt.Errorf("there is no reader %q%s", reader, names.Suggest(filepath.Base(reader), []string{Agent, Patterns})),
			"extract.reader must be agent, patterns or a folder that `relata train` wrote")
	}
	return nil
}

// DefaultReplyTokens is what a MaxReplyTokens of 0 means.
const DefaultReplyTokens = llm.DefaultReplyTokens

// studentMark in a model's name says that it was fine-tuned on what distilling writes.
const studentMark = "relata-student"

// Options configure an Extractor.
type Options struct {
	// Reader is agent, patterns, or the folder of a trained reader; empty means agent. Patterns reads with Schema,
	// Samples and Memories alone, and a trained reader with Schema.
	Reader string
	// Notice, if set, is told what a person should know although nothing failed.
	Notice func(message string)
	// Model may be nil for an extractor that is never to call one.
	Model     llm.Model
	ModelName string
	// Strategy is auto, direct, staged, cot, react or student; empty means auto.
	Strategy string
	// Shortlist is auto, always or never; empty means auto.
	Shortlist string
	// MaxReplyTokens caps each reply; 0 means 8192. Short passages get less.
	MaxReplyTokens int

	Schema     graph.Schema
	Samples    []graph.Sample
	Guidelines []graph.Guideline
	Memories   []graph.Memory

	// Graph, if set, is consulted on the entities that a chunk names.
	Graph store.Reader
	// ProfileFacts tells first prompts a few facts of each of those entities, and not only its names and type.
	ProfileFacts bool
	// Copy, if set, is a nearer copy of Graph for what every first prompt is told. SearchKG still asks Graph.
	Copy store.Reader
	// Known, if set, returns the user's own nodes that have one of the names.
	Known func(ctx context.Context, names []string) ([]graph.Entity, error)
	// Embed, if set, lets samples be found by meaning too. It is told to keep the vectors that will be asked for again.
	Embed func(ctx context.Context, texts []string, keep bool) ([][]float32, graph.Usage, error)
	// Encyclopedia, if set, is the address of a MediaWiki API.
	Encyclopedia string
}

// Variant is how an extractor that is being measured differs from the one of an ingest. The zero value does not.
type Variant struct {
	// Unseen is the texts under test. Nothing that comes from them is shown or learnt.
	Unseen retrieve.Sentences
	// Retrieval is how samples are found, as in retrieve.NewSamples.
	Retrieval string
	// WholeSchema puts every relation in every prompt, in place of each chunk's candidates.
	WholeSchema bool
	// Like, if set, hands on its shortlist, so that the two can be compared.
	Like *Extractor
}

func (o Options) check() error {
	if o.MaxReplyTokens < 0 {
		return hint.Add(fmt.Errorf("the cap on a reply is %d", o.MaxReplyTokens), "model.max_reply_tokens must be positive")
	}
	var misspelt error
	if !filepath.IsAbs(o.Reader) { // a remembered folder may be gone, which is for Ready to say
		misspelt = CheckReader(o.Reader)
	}
	return errors.Join(misspelt, names.OneOf("extract.shortlist", o.Shortlist, "auto", "always", "never"))
}

func (o Options) samples() []graph.Sample {
	return slices.Concat(o.Samples, memory.Samples(o.Memories, o.Samples))
}

func (o Options) agentConfig(v Variant, vocabulary *ground.Vocabulary, caller *retry.Caller) agent.Config {
	strategy := cmp.Or(o.Strategy, agent.Auto)
	if strategy == agent.Auto && strings.Contains(strings.ToLower(o.ModelName), studentMark) {
		strategy = agent.Student
	}
	if strategy == agent.Student { // it was trained on passages alone
		o, v.WholeSchema = Options{ModelName: o.ModelName, Schema: o.Schema, Shortlist: "never"}, true
	}
	samples, blind := o.samples(), v.Unseen != nil
	c := agent.Config{
		Caller: caller, ModelName: o.ModelName, Strategy: strategy, Vocabulary: vocabulary,
		Samples:    retrieve.NewSamples(samples, v.Retrieval, o.Embed),
		Relations:  &retrieve.Relations{Listed: o.Schema.Relations},
		Annotation: retrieve.NewAnnotation(o.Guidelines, o.Schema),
		Knowledge: &retrieve.Knowledge{Graph: o.Graph, Copy: cmp.Or(o.Copy, o.Graph), Known: o.Known,
			Profiles: o.ProfileFacts},
		Memory: memory.NewBank(o.Memories, blind),
		Blind:  blind,
	}
	if o.Graph != nil && vocabulary.Open() {
		c.Predicates = &retrieve.Predicates{Graph: c.Knowledge.Copy}
	}
	if blind {
		c.Knowledge.Hidden = v.Unseen.Shared
	}
	if o.Encyclopedia != "" {
		c.Encyclopedia = &retrieve.Encyclopedia{URL: o.Encyclopedia}
	}
	if v.Like != nil && v.Like.agent != nil {
		c.Shortlist = v.Like.agent.Shortlist()
	} else if o.Shortlist == "always" || o.Shortlist != "never" && agent.Small(o.ModelName) {
		c.Shortlist = patterns.New(vocabulary, samples, v.Unseen.Shared)
	}
	if !v.WholeSchema {
		c.Relations = retrieve.NewRelations(vocabulary, samples, !c.Plain())
	}
	return c
}
