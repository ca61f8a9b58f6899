// Package teach measures and improves the readers: it scores them on labelled texts, fills the agent's memory, drafts
// labels and schemas for a person to correct, and writes the files that a student is trained on.
package teach

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/extract/retrieve"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/mark"
)

// Trial has an extractor read texts that are not in the corpus. It writes nothing.
type Trial struct {
	extract.Options
	// Split cuts a text into chunks as an ingest would.
	Split       func(text string) []graph.Chunk
	Concurrency int
	// MinConfidence leaves out the triples that have a lower one.
	MinConfidence float64
	// Escalate is the share of chunks that an evaluation lets the agent read in a local reader's place.
	Escalate float64
	// NoModel has a local reader's triples stand as drafts.
	NoModel bool
	// Each, if set, is given every new prediction, by one goroutine at a time. An error stops the trial.
	Each func(graph.Prediction) error
}

// blind returns an extractor that is shown nothing of the texts that it reads. like may be nil.
func (t Trial) blind(texts []graph.Sample, ablation graph.Ablation, like *extract.Extractor) (
	*extract.Extractor, error,
) {
	if err := checkAblation(ablation, t.Options); err != nil {
		return nil, mark.As(mark.ErrInput, err)
	}
	all := make([]string, len(texts))
	for i, sample := range texts {
		all[i] = sample.Text
	}
	options, variant := ablate(ablation, t.Options)
	variant.Unseen, variant.Like = retrieve.NewSentences(all...), like
	e, err := extract.NewVariant(options, variant)
	if err != nil {
		return nil, mark.As(mark.ErrInput, err)
	}
	if err := extract.Ready(e); err != nil {
		return nil, errors.Join(mark.As(mark.ErrInput, err), e.Close())
	}
	return e, nil
}

// attempt is a prediction, if the text was reached.
type attempt struct {
	graph.Prediction
	made       bool
	trajectory graph.Trajectory
	doubt      float64
}

// predict reads the texts. A text that fails has a Failure; an error means that no more could be read.
func (t Trial) predict(
	ctx context.Context, e extractor, texts []graph.Sample, done func(int, attempt) error,
) ([]attempt, error) {
	attempts := make([]attempt, len(texts))
	var workers errgroup.Group
	workers.SetLimit(max(1, t.Concurrency))
	var mu sync.Mutex
	var stop error
	for i, text := range texts {
		workers.Go(func() error {
			mu.Lock()
			stopped := stop != nil
			mu.Unlock()
			if stopped {
				return nil
			}
			a, err := t.read(ctx, e, text)
			mu.Lock()
			defer mu.Unlock()
			if attempts[i] = a; err == nil && done != nil {
				err = done(i, a)
			}
			if stop == nil {
				stop = err
			}
			return nil
		})
	}
	_ = workers.Wait() // calls in flight are paid for, so an error does not cancel them
	return attempts, stop
}

func fatal(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.Is(err, llm.ErrUnavailable) || errors.Is(err, llm.ErrBudget))
}

func (t Trial) read(ctx context.Context, e extractor, text graph.Sample) (a attempt, _ error) {
	a.Sample = graph.Sample{ID: text.ID, Text: text.Text, Triples: []graph.Triple{}}
	for _, chunk := range t.Split(text.Text) {
		reading, err := e.Extract(ctx, chunk)
		if a.Usage.Add(reading.Usage); fatal(ctx, err) {
			return a, err
		} else if err != nil {
			a.Failure = err.Error()
		} else if reading.Refusal != "" {
			a.Failure = reading.Refusal
		}
		// Labels are facts, and what is denied or only planned is none.
		for i, triple := range ground.Triples(reading.Claims) {
			if c := reading.Claims[i]; c.Stance == "" && (c.Confidence == 0 || c.Confidence >= t.MinConfidence) {
				a.Triples = append(a.Triples, triple)
			}
		}
		a.trajectory, a.doubt = reading.Trajectory, a.doubt+reading.Doubt
	}
	a.made = true
	return a, nil
}

func (t Trial) report(_ int, a attempt) error {
	if t.Each == nil {
		return nil
	}
	return t.Each(a.Prediction)
}
