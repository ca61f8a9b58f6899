package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/extract/patterns"
	"github.com/relata/relata/internal/extract/prompt"
	"github.com/relata/relata/internal/llm"
)

const (
	// Second looks are rationed: a few to start with, and then one for every few chunks.
	firstLooks, chunksPerLook = 2, 6
	// narrowExamples is how many samples go with a shortlist.
	narrowExamples = 2
)

// auto reads a passage in one call, with a thought first if the model is known to err on such passages. It takes a
// second look at a doubtful reply, and holds a very small model to the shortlist.
type auto struct {
	easy, hard oneCall

	mu            sync.Mutex
	chunks, looks int
}

func newAuto(a *Agent) strategy {
	return &auto{easy: newOneCall(a, prompt.Bare), hard: newOneCall(a, prompt.Reasoned)}
}

// Shortlist returns where the agent's shortlists come from, if anywhere.
func (a *Agent) Shortlist() *patterns.Reader { return a.config.Shortlist }

func (u *auto) open(p part) exchange {
	if !p.hard {
		return u.easy.open(p)
	}
	x := u.hard.open(p)
	x.note = "asked to think first, as a correction bears on the passage"
	return x
}

func (u *auto) run(ctx context.Context, e *episode, x exchange) ([]ground.Proposal, error) {
	if e.agent.config.Shortlist != nil {
		x = u.narrowed(e, x)
	}
	step, err := e.ask(ctx, x)
	if err != nil {
		return step.Facts, err
	}
	var invented []graph.Triple
	var distinct int
	if len(x.shape.Shortlist) == 0 {
		invented, distinct = weigh(e.passage, step.Facts)
	}
	if !u.mayLook(len(invented) >= 2 && 2*len(invented) > distinct) {
		return step.Facts, nil
	}

	again := x
	again.note = "a second look, as most triples had names that are not in the passage"
	claims, _ := e.agent.vocabulary.Check(e.passage, step.Facts)
	kept := e.agent.format.Show(e.passage, claims).Answer(x.shape.Style)
	again.messages = append(slices.Clip(x.messages), llm.Message{Role: llm.Assistant, Content: kept},
		llm.Message{Role: llm.User, Content: prompt.SecondLook(invented)})
	second, err := e.ask(ctx, again)
	if ctx.Err() != nil || errors.Is(err, llm.ErrUnavailable) {
		return nil, errors.Join(ctx.Err(), err)
	}
	// The first reply is paid for and usable, so any other failure of the second costs only its facts.
	return append(step.Facts, second.Facts...), nil
}

// weigh returns the distinct triples that name what the passage lacks, and how many distinct triples there are.
func weigh(passage *ground.Passage, proposals []ground.Proposal) (invented []graph.Triple, distinct int) {
	seen := make(map[[5]string]bool, len(proposals))
	for _, p := range proposals {
		key := [5]string{p.Subject, p.Predicate, p.Object, p.SubjectType, p.ObjectType}
		if !p.Complete() || seen[key] {
			continue
		}
		if seen[key] = true; p.Subject != p.Object && (!passage.Holds(p.Subject) || !passage.Holds(p.Object)) {
			invented = append(invented, p.Triple)
		}
	}
	return invented, len(seen)
}

// mayLook counts a chunk, and grants a second look if one is wanted and the ration allows.
func (u *auto) mayLook(wanted bool) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.chunks++; !wanted || u.looks >= firstLooks+u.chunks/chunksPerLook {
		return false
	}
	u.looks++
	return true
}

// narrowed holds the reply to the passage's shortlist, if there is one.
func (u *auto) narrowed(e *episode, x exchange) exchange {
	var texts []string
	for _, line := range x.part.Lines {
		texts = append(texts, line.Text)
	}
	listed, _ := e.agent.vocabulary.Check(e.passage, e.agent.config.Shortlist.Shortlist(texts))
	if len(listed) == 0 {
		return x
	}
	// The list has what the samples teach, and a small model's time goes into reading the prompt.
	p := x.part
	p.examples = p.examples[max(0, len(p.examples)-narrowExamples):]
	e.trajectory.Samples = e.trajectory.Samples[max(0, len(e.trajectory.Samples)-narrowExamples):]
	x = u.easy.open(p)
	x.shape.Shortlist, e.trajectory.Shortlisted = listed, true
	x.note = fmt.Sprintf("held to a shortlist of %d, made from the samples' patterns", len(listed))
	return x
}
