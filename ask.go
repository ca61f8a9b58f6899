package relata

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask"
	"github.com/relata/relata/internal/ask/geo"
	"github.com/relata/relata/internal/ask/journal"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/ask/search"
	"github.com/relata/relata/internal/ask/web"
	"github.com/relata/relata/internal/extract/agent"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/store"
)

// ErrProgram means that a program does not parse, fails the checker, or asks for something that its data cannot give.
// The message has a line for each fault, starting "line N: ".
var ErrProgram = errors.New("faulty program")

// classify marks the errors that the caller can mend.
func classify(err error) error {
	if _, faulty := errors.AsType[program.Problems](err); faulty {
		return mark.As(ErrProgram, err)
	} else if errors.Is(err, ask.ErrInput) {
		return mark.As(ErrUsage, err)
	}
	return err
}

// oracle wires what questions need, under the options' caps on tokens and money.
func (w *Workspace) oracle(ctx context.Context, options AskOptions) (ask.Oracle, error) {
	model, err := w.model(options.MaxTokens, options.MaxCost)
	if err != nil {
		return ask.Oracle{}, err
	}
	m := w.config.Model
	o := ask.Oracle{
		Env: w.services(), MaxReplyTokens: m.MaxReplyTokens, Cache: &w.examples, Themes: w.topThemes,
		Tiny: m.Tiny == "always" || m.Tiny != "never" && agent.Small(m.Name),
	}
	if w.HasModel() {
		o.Model = model
	}
	if l, err := w.openLedger(); err == nil { // Neo4j alone has none, and reader reports any other fault
		o.Texts = l
	}
	r, err := w.reader(ctx)
	o.Env.Store, o.Evidence = w.ranked(r), w.evidence(r)
	return o, err
}

// evidence is where Search, Ask and Verify get their passages and facts.
func (w *Workspace) evidence(r store.Reader) search.Source {
	return search.Plain{Store: w.ranked(r)}
}

func (w *Workspace) journal() journal.Journal { return journal.Journal(w.config.Workspace) }

// spend counts a question's usage in the workspace's, if there is one that can be written to.
func (w *Workspace) spend(usage graph.Usage) {
	if err := w.journal().Spend(usage); err != nil && !journal.Unwritable(err) {
		w.notice("The usage could not be recorded: %v", err)
	}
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
	return w.In().Run(ctx, program, parameters)
}

// AskOptions are the choices of an Ask.
type AskOptions struct {
	// Votes is how often the model answers; the result that most agree on is taken. 0 means 1.
	Votes int
	// MaxTokens and MaxCost cap the spending; 0 means no cap.
	MaxTokens int
	MaxCost   float64
	// Conversation, if set, is what the question follows. Ask adds the question and its answer to it.
	Conversation *Conversation
	// Listener, if set, hears of the answer while it is being made.
	Listener Listener
}

// Conversation is the latest questions and answers, oldest first. The zero value starts one. It serves one Ask at
// a time.
type Conversation struct{ History []graph.Exchange }

// Listener hears of an answer while it is being made.
type Listener interface {
	// Doing is told of each search, program and correction.
	Doing(action string)
	// Saying is given each sentence of the Explanation once it has passed the checks. If the model then corrects
	// itself, the Explanation differs from what was said.
	Saying(sentence string)
}

// Ask has the model answer from facts and passages, and from the programs that it writes. Code checks its citations
// and numbers. A question that differs from a saved or learnt one only in its names needs no model. Finding no answer
// is no error: the answer's Outcome says what happened.
func (w *Workspace) Ask(ctx context.Context, question string, options AskOptions) (graph.Answer, error) {
	return w.In().Ask(ctx, question, options)
}

// Verify has the model judge each part of a statement by facts and passages, and code check its dates and amounts. A
// statement whose lines read "subject | predicate | object" is judged by the facts alone, and needs no model.
func (w *Workspace) Verify(ctx context.Context, statement string) (graph.Verification, error) {
	return w.In().Verify(ctx, statement)
}

// Scope is some of a workspace's documents. Nothing that only the others say reaches the model or a result.
type Scope struct {
	workspace *Workspace
	patterns  []string
}

// In returns the documents that match any of the patterns, or with none all of them. A pattern is a document's id, a
// folder, or a glob in which ** crosses folders. One that matches nothing from the top is tried in every folder.
func (w *Workspace) In(patterns ...string) Scope { return Scope{w, slices.Clone(patterns)} }

// resolve refuses a pattern that matches no document, where there is a workspace to tell.
func (s Scope) resolve(ctx context.Context) ([]string, error) {
	if len(s.patterns) == 0 {
		return nil, nil
	}
	documents, err := s.workspace.Documents(ctx)
	if err != nil && !errors.Is(err, ErrNoWorkspace) {
		return nil, err
	}
	return search.Patterns(s.patterns, documents)
}

func (s Scope) oracle(ctx context.Context, options AskOptions) (ask.Oracle, error) {
	o, err := s.workspace.oracle(ctx, options)
	if err == nil {
		o.In, err = s.resolve(ctx)
	}
	if err == nil {
		o.Examples, err = s.workspace.storedPrograms(ctx)
	}
	return o, err
}

// Ask is Workspace.Ask within the scope. A conversation keeps its last scope until it is given another.
func (s Scope) Ask(ctx context.Context, question string, options AskOptions) (graph.Answer, error) {
	conversation := cmp.Or(options.Conversation, new(Conversation))
	if n := len(conversation.History); n > 0 && len(s.patterns) == 0 {
		s.patterns = conversation.History[n-1].In
	}
	o, err := s.oracle(ctx, options)
	if err != nil {
		return graph.Answer{}, err
	}
	answer, err := o.Ask(ctx, ask.Question{
		Text: question, History: conversation.History, Votes: options.Votes, Listener: options.Listener,
	})
	if s.workspace.spend(answer.Usage); err == nil {
		conversation.History = ask.Continue(conversation.History, question, o.In, answer)
	}
	return answer, classify(err)
}

// Run is Workspace.Run within the scope.
func (s Scope) Run(ctx context.Context, program string, parameters map[string]string) (graph.Answer, error) {
	o, err := s.workspace.oracle(ctx, AskOptions{})
	if err == nil {
		o.In, err = s.resolve(ctx)
	}
	if err != nil {
		return graph.Answer{}, err
	}
	answer, err := o.Run(ctx, program, parameters)
	s.workspace.spend(answer.Usage)
	return answer, classify(err)
}

// Verify is Workspace.Verify within the scope.
func (s Scope) Verify(ctx context.Context, statement string) (graph.Verification, error) {
	o, err := s.oracle(ctx, AskOptions{})
	if err != nil {
		return graph.Verification{}, err
	}
	verification, err := o.Verify(ctx, statement)
	s.workspace.spend(verification.Usage)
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
