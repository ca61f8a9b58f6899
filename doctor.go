package relata

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/store/mirror"
	"github.com/relata/relata/pipeline"
)

// Finding is the result of one of Doctor's checks.
type Finding struct {
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	// Detail says what was found, or what to fix.
	Detail string `json:"detail"`
}

// Doctor checks the workspace, the inputs, the model and the store. It makes a tiny model call with each JSON Schema
// that an ingest, a question or a verification would send, and tries a trained reader and a local embedding model.
// It writes nothing but what those have to download.
func (w *Workspace) Doctor(ctx context.Context) []Finding {
	var findings []Finding
	check := func(name string, do func() (string, error)) {
		detail, err := do()
		if err != nil {
			detail = err.Error()
		}
		findings = append(findings, Finding{Name: name, OK: err == nil, Detail: detail})
	}
	l, last, err := w.recall(ctx)
	check("workspace", func() (string, error) {
		if l == nil {
			return w.config.Workspace + " will be created by the first ingest", err
		}
		return fmt.Sprintf("%s, format %d", w.config.Workspace, ledger.Format), err
	})
	check("inputs", func() (string, error) { return w.checkInputs(ctx, l, last) })
	if extract.Trained(cmp.Or(w.config.Extract.Reader, last.Reader)) {
		check("reader", func() (string, error) { return w.tryReader(ctx, l, last) })
	}
	check("model", func() (string, error) { return w.checkModel(ctx, l, last) })
	if w.localEmbedding != nil {
		check("embedding", func() (string, error) { return w.tryEmbedding(ctx) })
	}
	check("store", func() (string, error) { return w.checkStore(ctx, l, last) })
	return findings
}

func (w *Workspace) checkInputs(ctx context.Context, l *ledger.Ledger, last remembered) (string, error) {
	in, err := w.loadInputs(ctx, l, last, true)
	if err != nil {
		return "", err
	}
	extractor, err := newExtractor(w.extracting(in, nil))
	if err != nil {
		return "", err
	}
	schema := "no schema, so extraction is open"
	if n := len(in.schema.value.Relations); n > 0 {
		schema = fmt.Sprintf("%d relations", n)
	}
	if !extract.Trained(in.reader) { // that has a check of its own
		err = extract.Ready(extractor)
	}
	return fmt.Sprintf("%s; %d samples; %d guideline passages", schema, len(in.samples.value), len(in.guidelines.value)),
		errors.Join(err, extractor.Close())
}

func (w *Workspace) checkModel(ctx context.Context, l *ledger.Ledger, last remembered) (string, error) {
	if reader := cmp.Or(w.config.Extract.Reader, last.Reader); !w.HasModel() && !extract.NeedsModel(reader) {
		return "none is set, and the " + readerWords(reader) + " needs none", nil
	}
	client, err := w.client()
	if err != nil {
		return "", err
	}
	report, err := client.Probe(ctx, w.realSchemas(ctx, l, last))
	found := w.config.Model.Name + " answers, and can be held to a JSON Schema"
	if !report.Enforced {
		found = w.config.Model.Name + " answers, but cannot be held to every JSON Schema"
	}
	if len(report.StepDowns) > 0 {
		found += ". " + strings.Join(report.StepDowns, " ")
	}
	return found, err
}

// realSchemas begins an extraction and a judgement, to learn the schemas of their first requests.
func (w *Workspace) realSchemas(ctx context.Context, l *ledger.Ledger, last remembered) []json.RawMessage {
	const statement = "Orlo Mills supplies Tarn Paper. "
	var model schemaRecorder
	in, _ := w.loadInputs(ctx, l, last, true)
	options := pipeline.Options{Model: &model, ModelName: in.model, MaxReplyTokens: w.config.Model.MaxReplyTokens,
		Strategy: w.config.Extract.Strategy, Schema: in.schema.value}
	extractor, err := newExtractor(options)
	if err != nil {
		return ask.Schemas() // the check of the inputs says why
	}
	defer func() { _ = extractor.Close() }() // it has built nothing to lose
	// The longest chunk has the largest bounds.
	_, _ = extractor.Extract(ctx, graph.Chunk{Text: strings.Repeat(statement, w.config.Corpus.ChunkSize/len(statement))})
	_, _, _ = extractor.Judge(ctx, [][2]graph.Mention{{{Name: "Orlo"}, {Name: "Orlo Mills"}}})
	return append(model.schemas, ask.Schemas()...)
}

// schemaRecorder is a model that answers nothing.
type schemaRecorder struct{ schemas []json.RawMessage }

func (r *schemaRecorder) Complete(_ context.Context, request llm.Request) (llm.Reply, error) {
	r.schemas = append(r.schemas, request.Schema)
	return llm.Reply{}, llm.ErrUnavailable
}

func (w *Workspace) checkStore(ctx context.Context, l *ledger.Ledger, last remembered) (string, error) {
	if w.storeName(last) == config.SQLite {
		return "the embedded store", nil
	}
	server, err := w.openNeo4j(ctx, last)
	if err != nil {
		return "", err
	}
	for _, known := range w.serverSettings(last).Known {
		for _, err := range server.Known(ctx, known) {
			if err != nil {
				return "", err
			}
			break
		}
	}
	if l == nil {
		state, err := server.State(ctx)
		if err == nil && state.Workspace != "" {
			err = fmt.Errorf("%w; it can be queried, but to write, use that --workspace, "+
				"or another neo4j.label_prefix or database",
				mirror.ErrForeign)
		}
		return "Neo4j answers", err
	}
	behind, err := mirror.New(l, server).Behind(ctx)
	if behind {
		return "Neo4j answers, and is behind the workspace; the next write or `relata rebuild` brings it up to date", err
	}
	return "Neo4j answers, and is up to date", err
}
