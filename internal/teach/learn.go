package teach

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/extract/memory"
	"github.com/relata/relata/internal/extract/prompt"
	"github.com/relata/relata/internal/extract/retrieve"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/teach/score"
)

// heldOut is the most samples that a lesson is tried on.
const heldOut = 4

// Course says how much Learn may do with the model, and where it puts what it learns.
type Course struct {
	// Practice is how many of the first samples the model reads, and Reflections how many lessons it may write.
	Practice, Reflections int
	// Keep stores memories, in place of any with their ids, after it has dropped the ones with the stale ids.
	Keep func(memories []graph.Memory, stale []string) error
}

// memoryID gives a text one memory of each kind.
func memoryID(kind graph.MemoryKind, text string) string {
	return string(kind[:1]) + digest.Of(text).String()[:12]
}

// Learn keeps the samples as correct results. The model then reads some without being shown their labels; its
// mistakes are kept beside their fixes, and it draws lessons from them. A sample is read once, until its labels change.
func (t Trial) Learn(ctx context.Context, samples []graph.Sample, course Course) (learnt graph.Learning, err error) {
	kept := map[string]graph.Memory{}
	for _, m := range t.Memories {
		kept[m.ID] = m
	}
	var fresh []graph.Memory
	var stale []string
	var unread []graph.Sample
	met := map[string]bool{}
	for i, s := range slices.Backward(samples) { // the last labels of a text win
		id, wrong := memoryID(graph.MemoryCorrect, s.Text), memoryID(graph.MemoryWrong, s.Text)
		if met[id] {
			continue
		}
		met[id] = true
		old, known := kept[id]
		changed := !known || len(old.Right)+len(s.Triples) > 0 && !reflect.DeepEqual(old.Right, s.Triples)
		if changed {
			fresh = append(fresh, graph.Memory{ID: id, Kind: graph.MemoryCorrect, Text: s.Text, Right: s.Triples})
			stale = append(stale, id, wrong, memoryID(graph.MemoryLesson, s.Text))
		}
		if _, erred := kept[wrong]; i < course.Practice && (changed || old.Trajectory == nil && !erred) {
			unread = append(unread, s)
		}
	}
	slices.Reverse(fresh)
	slices.Reverse(unread)
	learnt.Samples, learnt.New = len(met), len(fresh)
	gone := map[string]bool{}
	for _, id := range stale {
		gone[id] = true
	}
	t.Memories = append(slices.DeleteFunc(slices.Clone(t.Memories), func(m graph.Memory) bool { return gone[m.ID] }),
		fresh...)
	t.Reader = extract.Agent
	e, err := t.blind(unread, graph.Ablation{}, nil)
	if err != nil {
		return learnt, err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	if err := course.Keep(fresh, stale); err != nil {
		return learnt, err
	}

	mistakes := make([]graph.Memory, len(unread))
	attempts, err := t.predict(ctx, e, unread, func(i int, a attempt) error {
		if a.Failure != "" {
			learnt.Failures = append(learnt.Failures, graph.Failure{Source: a.ID, Cause: a.Failure})
			return t.report(i, a)
		}
		m := outcome(unread[i], a)
		if learnt.Read++; m.Kind == graph.MemoryWrong {
			mistakes[i] = m
			learnt.Mistakes++
		}
		return errors.Join(course.Keep([]graph.Memory{m}, nil), t.report(i, a))
	})
	for _, a := range attempts {
		learnt.Add(a.Usage)
	}
	for i := 0; err == nil && i < len(mistakes) && learnt.LessonsTried < course.Reflections; i++ {
		if mistakes[i].ID != "" {
			err = t.reflect(ctx, e, mistakes[i], unread, attempts, course, &learnt)
		}
	}
	return learnt, err
}

// outcome is the memory that an attempt at a labelled text leaves.
func outcome(s graph.Sample, a attempt) graph.Memory {
	right, missed, spurious := score.Compare(s.Triples, a.Triples)
	if len(missed)+len(spurious) == 0 {
		return graph.Memory{ID: memoryID(graph.MemoryCorrect, s.Text), Kind: graph.MemoryCorrect, Text: s.Text,
			Right: s.Triples, Trajectory: &a.trajectory}
	}
	return graph.Memory{ID: memoryID(graph.MemoryWrong, s.Text), Kind: graph.MemoryWrong, Text: s.Text,
		Right: append(missed, right...), Wrong: spurious}
}

func faults(gold, predicted []graph.Triple) int {
	_, missed, spurious := score.Compare(gold, predicted)
	return len(missed) + len(spurious)
}

// reflect has the model write a lesson, and keeps it if the other samples that it bears on get fewer faults with it.
func (t Trial) reflect(ctx context.Context, e *extract.Extractor, lesson graph.Memory, samples []graph.Sample,
	attempts []attempt, course Course, learnt *graph.Learning,
) (err error) {
	lesson.ID, lesson.Kind = memoryID(graph.MemoryLesson, lesson.Text), graph.MemoryLesson
	alone := memory.NewBank([]graph.Memory{lesson}, true)
	var others []graph.Sample
	before := 0
	for i, s := range samples {
		if len(others) < heldOut && attempts[i].Failure == "" && len(alone.Recall(s.Text, s.Text)) > 0 {
			others, before = append(others, s), before+faults(s.Triples, attempts[i].Triples)
		}
	}
	if before == 0 {
		return nil // there is nothing that it could be seen to mend
	}
	annotation := retrieve.NewAnnotation(t.Guidelines, t.Schema)
	guidelines, err := annotation.Search(prompt.Spell(slices.Concat(lesson.Wrong, lesson.Right)...) + " " + lesson.Text)
	if err := errors.Join(err, annotation.Close()); err != nil {
		return err
	}
	learnt.LessonsTried++
	reply, err := t.complete(ctx, prompt.Reflect(lesson, guidelines), &learnt.Usage)
	if err == nil {
		lesson.Lesson, err = prompt.ReadLesson(reply)
	}
	if fatal(ctx, err) {
		return err
	} else if err != nil {
		return nil // a lesson that could not be written is one that is not kept
	}

	t.Memories = append(slices.Clone(t.Memories), lesson)
	taught, err := t.blind(samples, graph.Ablation{}, e)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, taught.Close()) }()
	again, err := t.predict(ctx, taught, others, nil)
	after := 0
	for i, a := range again {
		learnt.Add(a.Usage)
		if after += faults(others[i].Triples, a.Triples); a.Failure != "" {
			after = before
		}
	}
	if err != nil || after >= before {
		return err
	}
	learnt.LessonsKept++
	return course.Keep([]graph.Memory{lesson}, nil)
}

// complete gives a short answer the whole cap, as a model may reason first.
func (t Trial) complete(ctx context.Context, request llm.Request, usage *graph.Usage) (llm.Reply, error) {
	request.MaxTokens = cmp.Or(t.MaxReplyTokens, extract.DefaultReplyTokens)
	reply, err := t.Model.Complete(ctx, request)
	usage.Add(reply.Usage)
	return reply, err
}
