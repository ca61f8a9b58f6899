package relata

import (
	"context"
	"errors"
	"io"
	"path/filepath"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/geo"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/ask/web"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/pipeline"
)

// ErrProgram means that a program does not parse, fails the checker, or asks for something that its data cannot give.
// The message has a line for each fault, starting "line N: ".
var ErrProgram = errors.New("faulty program")

// classify marks the errors that the caller can mend.
func classify(err error) error {
	if _, faulty := errors.AsType[program.Problems](err); faulty {
		return mark.As(ErrProgram, err)
	} else if errors.Is(err, pipeline.ErrInput) {
		return mark.As(ErrUsage, err)
	}
	return err
}

// oracle wires what questions need, under caps on tokens and money.
func (w *Workspace) oracle(ctx context.Context, maxTokens int, maxCost float64) (pipeline.Oracle, error) {
	model, err := w.model(maxTokens, maxCost)
	if err != nil {
		return pipeline.Oracle{}, err
	}
	o := pipeline.Oracle{Env: w.services(), MaxReplyTokens: w.config.Model.MaxReplyTokens, Cache: &w.examples}
	if w.hasModel() {
		o.Model = model
	}
	r, err := w.reader(ctx)
	o.Env.Store = w.byMeaning(r)
	return o, err
}

// services are those that the settings name, and no others.
func (w *Workspace) services() (env program.Env) {
	c := w.config
	sources := geo.Sources{geo.Gazetteer{Path: c.Geo.Gazetteer}}
	if c.Geo.Nominatim != "" {
		sources = append(sources, geo.Nominatim{URL: c.Geo.Nominatim, Cache: filepath.Join(c.Workspace, "places")})
	}
	if c.Geo.Gazetteer != "" || c.Geo.Nominatim != "" {
		env.Places = sources
	}
	if c.WebSearch.URL != "" {
		env.Web = web.SearXNG{URL: c.WebSearch.URL}
	}
	return env
}

// Run checks a program and runs it, with other values for some of its parameters. It calls a model only for a step
// that needs one. No program can write, or reach a file or an address that it names.
func (w *Workspace) Run(ctx context.Context, program string, parameters map[string]string) (graph.Answer, error) {
	o, err := w.oracle(ctx, 0, 0)
	if err != nil {
		return graph.Answer{}, err
	}
	answer, err := o.Run(ctx, program, parameters)
	return answer, classify(err)
}

// AskOptions are the choices of an Ask.
type AskOptions struct {
	// Votes is how many programs are planned; the result that most agree on is taken. 0 means 1.
	Votes int
	// MaxTokens and MaxCost cap the spending; 0 means no cap.
	MaxTokens int
	MaxCost   float64
}

func (w *Workspace) asking(ctx context.Context, options AskOptions) (pipeline.Oracle, error) {
	o, err := w.oracle(ctx, options.MaxTokens, options.MaxCost)
	if err == nil {
		o.Examples, err = w.storedPrograms(ctx)
	}
	return o, err
}

// Ask has the model plan a program for a question, and runs it. A question that differs from a saved or learnt one
// only in its names needs no model. Finding no answer is no error: the answer's Outcome says what happened.
func (w *Workspace) Ask(ctx context.Context, question string, options AskOptions) (graph.Answer, error) {
	o, err := w.asking(ctx, options)
	if err != nil {
		return graph.Answer{}, err
	}
	answer, err := o.Ask(ctx, question, options.Votes)
	return answer, classify(err)
}

// Verify has the model split a statement into triples, and checks each against the graph. A statement whose lines read
// "subject | predicate | object" needs no model.
func (w *Workspace) Verify(ctx context.Context, statement string) (graph.Verification, error) {
	o, err := w.oracle(ctx, 0, 0)
	if err != nil {
		return graph.Verification{}, err
	}
	verification, err := o.Verify(ctx, statement)
	return verification, classify(err)
}

// WriteMap writes an answer's Map as one HTML page, which loads nothing but the configured tiles.
func (w *Workspace) WriteMap(out io.Writer, title string, answer graph.Answer) error {
	if answer.Map == nil {
		return usagef("the answer has no map; ask for one, or end the program with plot")
	}
	return geo.Page{
		Title: title, GeoJSON: answer.Map, Notes: answer.Notes,
		Tiles: w.config.Geo.Tiles, TilesCredit: w.config.Geo.TilesCredit,
	}.Write(out)
}
