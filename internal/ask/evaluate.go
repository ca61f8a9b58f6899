package ask

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/grade"
	"github.com/relata/relata/internal/mark"
)

// Exam is labelled questions and claims, and how to put them.
type Exam struct {
	Questions []graph.Question
	Votes     int
	// Concurrency is the most under way at once; 0 means 1.
	Concurrency int
	// Progress, if not nil, gets the marks so far.
	Progress func(graph.Marks)
}

// attempt is what came of one question. Its other fields may be read once done is closed.
type attempt struct {
	done    chan struct{}
	answer  graph.Answer
	history []graph.Exchange
	err     error
}

// Evaluate asks each question and verifies each claim. After an error the marks cover those before it, and their
// Usage all that was spent.
func (o Oracle) Evaluate(ctx context.Context, exam Exam) (marks graph.Marks, err error) {
	marks.Misses = []graph.Miss{}
	attempts := make([]attempt, len(exam.Questions))
	for i, q := range exam.Questions {
		if attempts[i].done = make(chan struct{}); q.After < 0 || q.After > i {
			return marks, mark.As(ErrInput, fmt.Errorf("question %d is after %d, which is no earlier question", i+1, q.After))
		}
	}
	// Questions are taken in order, so the one that a follow-up waits for is always under way.
	var next atomic.Int64
	var failed atomic.Bool
	var workers sync.WaitGroup
	for range min(max(1, exam.Concurrency), len(attempts)) {
		workers.Go(func() {
			for !failed.Load() {
				i := int(next.Add(1)) - 1
				if i >= len(attempts) {
					return
				}
				if o.attempt(ctx, exam, attempts, i); attempts[i].err != nil {
					failed.Store(true)
				}
				close(attempts[i].done)
			}
		})
	}
	for i, q := range exam.Questions {
		if <-attempts[i].done; attempts[i].err != nil {
			err = attempts[i].err
			break
		}
		if tally(&marks, q, attempts[i].answer); exam.Progress != nil {
			exam.Progress(marks)
		}
	}
	workers.Wait()
	for _, unmarked := range attempts[marks.Questions:] {
		marks.Usage.Add(unmarked.answer.Usage)
	}
	return marks, err
}

func (o Oracle) attempt(ctx context.Context, exam Exam, attempts []attempt, i int) {
	q, a := exam.Questions[i], &attempts[i]
	if q.Verdict != "" {
		var v graph.Verification
		v, a.err = o.Verify(ctx, q.Question)
		a.answer = graph.Answer{Outcome: graph.Answered, Value: string(v.Support), Usage: v.Usage}
		return
	}
	if q.After > 0 {
		before := &attempts[q.After-1]
		if <-before.done; before.err != nil {
			a.err = before.err
			return
		}
		a.history = before.history
	}
	a.answer, a.err = o.Ask(ctx, Question{Text: q.Question, History: a.history, Votes: exam.Votes})
	a.history = Continue(a.history, q.Question, o.In, a.answer)
}

func tally(marks *graph.Marks, q graph.Question, answer graph.Answer) {
	marks.Usage.Add(answer.Usage)
	if marks.Questions++; answer.Usage.Calls == 0 {
		marks.Recalled++
	}
	wanted, unfounded := q.Answers, len(q.Answers)+len(q.Accepted) == 0 && answer.Value != nil
	if q.Verdict != "" {
		q.Answers, q.Accepted = []string{string(q.Verdict)}, nil
		wanted, unfounded = q.Answers, answer.Value == string(graph.Supported)
	} else if len(q.Accepted) > 0 {
		wanted = q.Accepted
	}
	if grade.Correct(answer, q) {
		marks.Correct++
	} else {
		marks.Misses = append(marks.Misses, graph.Miss{
			Question: q.Question, Wanted: wanted, Got: grade.Texts(answer), Outcome: answer.Outcome, Program: answer.Program,
		})
		if unfounded {
			marks.Unfounded++
		}
	}
	marks.Accuracy = float64(marks.Correct) / float64(marks.Questions)
}
