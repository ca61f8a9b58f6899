package relata

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/extract/memory"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/load"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/teach"
	"github.com/relata/relata/pipeline"
)

// inputs is what tells the extractor what to look for.
type inputs struct {
	schema     input[graph.Schema]
	samples    input[[]graph.Sample]
	guidelines input[[]graph.Guideline]
	memories   []graph.Memory
	model      string
	// minConfidence bears on resolution and scores, and not on reading.
	minConfidence float64
	escalate      float64
	// reader is a reader's name, or the absolute path of a trained one's folder.
	reader string
}

// input is the content of a file, and the file's absolute path, or "" for none.
type input[T any] struct {
	value T
	path  string
}

// read loads the file that was given, or else the one last given. If that is gone, the ledger's copy stands in.
func (in *input[T]) read(w *Workspace, given, last string, file func(string) (T, error), stored func() (T, error)) (err error) {
	switch {
	case given == config.None || given == "" && last == "":
		return nil
	case given != "":
		in.path, err = filepath.Abs(given)
	default:
		in.path, err = w.absolute(last)
	}
	if err != nil {
		return err
	}
	if _, err = os.Stat(in.path); given == "" && errors.Is(err, fs.ErrNotExist) {
		in.value, err = stored()
	} else {
		in.value, err = file(cmp.Or(given, in.path))
	}
	return err
}

func setting[T any](ctx context.Context, l *ledger.Ledger, key string) func() (T, error) {
	return func() (value T, err error) {
		err = l.Setting(ctx, key, &value)
		return value, err
	}
}

// loadInputs reads and checks the inputs. The ledger may be nil. Without withSamples it skips those, which may be
// large, and takes the schema that they last implied. The readers that need no model always have them.
func (w *Workspace) loadInputs(ctx context.Context, l *ledger.Ledger, last remembered, withSamples bool) (inputs, error) {
	in := inputs{model: cmp.Or(w.config.Model.Name, last.Model)}
	in.escalate = orLast(w.given.Extract.Escalate, last.Escalate)
	in.minConfidence = orLast(w.given.Extract.MinConfidence, last.MinConfidence)
	declared := func() (graph.Schema, error) { return l.Schema(ctx) }
	last, err := last.carried(ctx, l)
	if err != nil {
		return in, err
	}
	var trainedFor graph.Schema
	if in.reader, trainedFor, err = w.chooseReader(last, declared); err != nil {
		return in, err
	}
	in.memories, err = teach.Memories(ctx, l)
	err = errors.Join(err,
		in.schema.read(w, w.given.Schema, last.Schema, load.Schema, declared),
		in.guidelines.read(w, w.given.Guidelines, last.Guidelines, load.Guidelines, setting[[]graph.Guideline](ctx, l, keyGuidelines)),
	)
	if !withSamples && extract.NeedsModel(in.reader) {
		if err == nil && in.schema.path == "" && last.Schema == "" {
			in.schema.value, err = declared()
		}
		return in, err
	}
	err = errors.Join(err, in.samples.read(w, w.given.Samples, last.Samples, load.Samples, setting[[]graph.Sample](ctx, l, keySamples)))
	if err != nil {
		return in, err
	}
	if in.schema.path == "" && len(trainedFor.Relations) > 0 {
		in.schema.value = trainedFor
	} else if in.schema.path == "" {
		in.schema.value = load.Implied(in.samples.value)
	} else if err := load.CheckSamples(in.schema.value, in.samples.value); err != nil {
		return in, &fs.PathError{Op: "samples", Path: in.samples.path, Err: err}
	}
	return in, nil
}

// guidance hashes the guidelines, corrections and lessons.
func (in inputs) guidance() string {
	taught := memory.Corrections(in.memories)
	if len(in.guidelines.value)+len(taught) == 0 {
		return ""
	}
	content, _ := json.Marshal([]any{in.guidelines.value, taught}) // strings always encode
	return digest.Of(string(content)).String()
}

// portable returns a path as the workspace remembers it.
func (w *Workspace) portable(path string) string {
	dir, err := filepath.Abs(w.config.Workspace)
	if err != nil || path == "" {
		return path
	}
	if beside, err := filepath.Rel(filepath.Dir(dir), path); err == nil && filepath.IsLocal(beside) {
		return "../" + filepath.ToSlash(beside)
	}
	return path
}

// absolute is the reverse of portable.
func (w *Workspace) absolute(path string) (string, error) {
	if filepath.IsAbs(path) {
		return path, nil
	}
	return filepath.Abs(filepath.Join(w.config.Workspace, filepath.FromSlash(path)))
}

// extracting is how the settings and inputs ask for chunks to be read. The model may be nil.
func (w *Workspace) extracting(in inputs, model provider) pipeline.Options {
	c := w.config
	return pipeline.Options{
		Reader: in.reader, Model: model, ModelName: in.model, MaxReplyTokens: c.Model.MaxReplyTokens,
		Strategy: c.Extract.Strategy, Shortlist: c.Extract.Shortlist, Encyclopedia: c.Extract.Encyclopedia,
		ProfileFacts: c.Extract.ProfileFacts,
		Schema:       in.schema.value, Samples: in.samples.value, Guidelines: in.guidelines.value, Memories: in.memories,
		Embed: w.sampleEmbedder(model), Notice: w.tell,
	}
}

func newExtractor(options pipeline.Options) (*pipeline.Extractor, error) {
	extractor, err := pipeline.NewExtractor(options)
	if err != nil {
		return nil, mark.As(ErrUsage, err)
	}
	return extractor, nil
}

// staleChunks returns the chunks that were read under other settings than today's.
func staleChunks(ctx context.Context, l *ledger.Ledger, e *pipeline.Extractor, in inputs, last remembered) ([]graph.ChunkID, error) {
	agent := extract.AgentOf(e)
	if in.guidance() == last.Guidance {
		return l.Stale(ctx, e.Fingerprint(), agent.Fingerprint(), nil)
	}
	return l.Stale(ctx, e.Fingerprint(), agent.Fingerprint(), agent.Guidance)
}

// Keys under which the ledger remembers settings.
const (
	keySettings   = "settings"
	keySamples    = "samples"
	keyGuidelines = "guidelines"
)

// remembered is the settings that a workspace was last given. It holds no secret.
type remembered struct {
	Store string `json:"store,omitempty"`
	Model string `json:"model,omitempty"`

	Escalate      float64 `json:"escalate,omitempty"`
	MinConfidence float64 `json:"min_confidence,omitempty"`

	// Paths are from the workspace's folder when they lie beside it, so that the two can move together.
	Reader     string `json:"reader,omitempty"`
	Schema     string `json:"schema,omitempty"`
	Samples    string `json:"samples,omitempty"`
	Guidelines string `json:"guidelines,omitempty"`
	// Guidance hashes the guidelines that chunks were last marked stale against.
	Guidance string `json:"guidance,omitempty"`

	URI         string              `json:"neo4j_uri,omitempty"`
	Username    string              `json:"neo4j_username,omitempty"`
	Database    string              `json:"neo4j_database,omitempty"`
	LabelPrefix string              `json:"neo4j_label_prefix,omitempty"`
	Known       []config.KnownNodes `json:"neo4j_known,omitempty"`
}

// carried points the paths at the files that were moved or copied along with the workspace. The ledger may be nil.
func (r remembered) carried(ctx context.Context, l *ledger.Ledger) (remembered, error) {
	if l == nil {
		return r, nil
	}
	places, err := l.FormerPlaces(ctx)
	for _, path := range []*string{&r.Schema, &r.Samples, &r.Guidelines, &r.Reader} {
		for _, place := range places {
			here := ledger.Carry(*path, place, l.Place())
			if _, err := os.Stat(here); err == nil && filepath.IsAbs(*path) && here != *path {
				*path = here
				break
			}
		}
	}
	return r, err
}

// recallExisting returns the ledger for reading and what it remembers, or ErrNoWorkspace.
func (w *Workspace) recallExisting(ctx context.Context) (l *ledger.Ledger, last remembered, err error) {
	if l, err = w.openLedger(); err == nil {
		err = l.Setting(ctx, keySettings, &last)
	}
	return l, last, err
}

// recall is recallExisting for callers that can do without a workspace. The ledger is then nil.
func (w *Workspace) recall(ctx context.Context) (*ledger.Ledger, remembered, error) {
	l, last, err := w.recallExisting(ctx)
	if errors.Is(err, ErrNoWorkspace) {
		err = nil
	}
	return l, last, err
}

// serverSettings fills the gaps in the given Neo4j settings with the last ones.
func (w *Workspace) serverSettings(last remembered) config.Server {
	s := w.given.Neo4j
	s.URI, s.Username = cmp.Or(s.URI, last.URI), cmp.Or(s.Username, last.Username, w.config.Neo4j.Username)
	s.Database, s.LabelPrefix = cmp.Or(s.Database, last.Database, w.config.Neo4j.Database), cmp.Or(s.LabelPrefix, last.LabelPrefix)
	if s.Known == nil {
		s.Known = last.Known
	}
	return s
}

func (r *remembered) setServer(s config.Server) {
	if address, err := url.Parse(s.URI); err == nil {
		address.User = nil
		r.URI = address.String()
	}
	r.Username, r.Database, r.LabelPrefix, r.Known = s.Username, s.Database, s.LabelPrefix, s.Known
}

// markTaught marks the chunks that a decision has made stale, which spares each status a look at all of them. Before is
// the memories without the decision.
func (s *writer) markTaught(ctx context.Context, before []graph.Memory) error {
	after, err := teach.Memories(ctx, s.ledger)
	cues := memory.ChangedCues(memory.Corrections(before), memory.Corrections(after))
	if err != nil || len(cues) == 0 || s.ledger.BesideRun() {
		return err
	}
	in, err := s.loadInputs(ctx, s.ledger, s.last, false)
	was := in
	if was.memories = before; err != nil || was.guidance() != s.last.Guidance {
		return err // the marks were already out of date
	}
	extractor, err := newExtractor(s.extracting(in, nil))
	if err != nil {
		return err
	}
	if err := errors.Join(s.ledger.MarkCued(ctx, cues, extract.AgentOf(extractor).Guidance), extractor.Close()); err != nil {
		return err
	}
	s.settings.Guidance = in.guidance()
	return s.ledger.Remember(ctx, keySettings, s.settings)
}
