package teach

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/extract/reader"
)

type extractor interface {
	Extract(ctx context.Context, chunk graph.Chunk) (graph.Reading, error)
}

// survey is a local reader that keeps its readings.
type survey struct {
	local    extractor
	mu       sync.Mutex
	readings map[graph.ChunkID]graph.Reading
}

func (s *survey) Extract(ctx context.Context, chunk graph.Chunk) (reading graph.Reading, err error) {
	id := chunk.ID()
	s.mu.Lock()
	reading, known := s.readings[id]
	s.mu.Unlock()
	if known {
		return reading, nil
	}
	if reading, err = s.local.Extract(ctx, chunk); err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.readings[id] = reading
	}
	return reading, err
}

// rank is a chunk's place in the order in which an ingest escalates.
type rank struct {
	doubt float64
	chunk graph.ChunkID
}

func (a rank) compare(b rank) int {
	return cmp.Or(cmp.Compare(b.doubt, a.doubt), cmp.Compare(a.chunk, b.chunk))
}

// cascade sends the agent every chunk that ranks no lower than last.
type cascade struct {
	local, agent extractor
	last         rank
}

func (c cascade) Extract(ctx context.Context, chunk graph.Chunk) (graph.Reading, error) {
	local, err := c.local.Extract(ctx, chunk)
	if err != nil || (rank{local.Doubt, chunk.ID()}).compare(c.last) > 0 {
		return local, err
	}
	reading, err := c.agent.Extract(ctx, chunk)
	if reading.Refusal != "" {
		local.Usage = reading.Usage
		return local, err
	}
	return reading, err
}

// cascade returns what reads the texts as an ingest of them all would, and its split, which is nil without a cascade.
func (t Trial) cascade(ctx context.Context, e *extract.Extractor, texts []graph.Sample) (extractor, *graph.Cascade, error) {
	if t.Escalate == 0 {
		return e, nil, nil
	}
	s := &survey{local: e, readings: map[graph.ChunkID]graph.Reading{}}
	_, err := t.predict(ctx, s, texts, nil)
	var doubted []rank
	for id, reading := range s.readings {
		if reading.Doubt >= reader.Doubtful {
			doubted = append(doubted, rank{reading.Doubt, id})
		}
	}
	slices.SortFunc(doubted, rank.compare)
	n := min(len(doubted), reader.Allowance(t.Escalate, len(s.readings)))
	split := &graph.Cascade{Local: len(s.readings) - n, Escalated: n, Sent: n, Doubted: len(doubted) - n}
	if n == 0 {
		return s, split, err
	}
	return cascade{s, extract.AgentOf(e), doubted[n-1]}, split, err
}

// mostDoubted returns the n texts of the pool that the local reader doubts most, with its triples.
func (t Trial) mostDoubted(ctx context.Context, pool []graph.Sample, n int) (picked []graph.Sample, _ error) {
	e, err := t.blind(nil, graph.Ablation{}, nil)
	if err != nil {
		return nil, err
	}
	attempts, err := t.predict(ctx, e, pool, nil)
	slices.SortStableFunc(attempts, func(a, b attempt) int { return cmp.Compare(b.doubt, a.doubt) })
	for _, a := range attempts[:min(n, len(attempts))] {
		if picked = append(picked, a.Sample); a.Failure != "" {
			err = cmp.Or(err, errors.New(a.Failure))
		}
	}
	return picked, errors.Join(err, e.Close())
}
