package prompt

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/llm"
)

// Step is a reply: a call to Tool or, if that is Finish, the facts.
type Step struct {
	Thought, Tool, Query string
	Facts                []ground.Proposal
	Declaration          ground.Declaration
	// Relations is the answer in that style.
	Relations []string
}

// ReadRelations decodes a list of predicates.
func ReadRelations(reply llm.Reply) (Step, error) {
	var body struct{ Relations *[]words }
	if err := llm.Decode(reply, &body, "relations"); err != nil {
		return Step{}, err
	}
	if body.Relations == nil {
		return Step{}, errors.New("the reply has no list of relations")
	}
	step := Step{Tool: Finish}
	for _, name := range *body.Relations {
		if name != "" && !slices.Contains(step.Relations, string(name)) {
			step.Relations = append(step.Relations, string(name))
		}
	}
	return step, nil
}

// ReadStep decodes a reply. One that neither calls a tool nor holds a list of facts is an error, never "no facts".
func ReadStep(reply llm.Reply) (Step, error) {
	var body struct {
		Thought, Tool, Query words
		Facts                *[]item
		Date                 words
		Names                namings
		Generic              list
	}
	err := llm.Decode(reply, &body, "facts", "tool")
	// An item that is not an object stays empty, and is counted as malformed.
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); err != nil && (!ok || wrong.Type != reflect.TypeFor[item]()) {
		return Step{}, err
	}
	step := Step{Thought: string(body.Thought), Tool: string(body.Tool), Query: string(body.Query)}
	if step.Tool != "" && !strings.EqualFold(step.Tool, Finish) {
		return step, nil
	}
	if body.Facts == nil {
		return Step{}, errors.New("the reply has no list of facts")
	}
	step.Tool, step.Facts = Finish, make([]ground.Proposal, len(*body.Facts))
	step.Declaration = ground.Declaration{Date: string(body.Date), Names: body.Names, Generic: body.Generic}
	for i, item := range *body.Facts {
		step.Facts[i] = item.proposal()
	}
	if len(step.Facts) > 0 && !slices.ContainsFunc(step.Facts, ground.Proposal.Complete) {
		return Step{}, errors.New("no fact in the reply has a subject, a predicate and an object")
	}
	return step, nil
}

// item is one fact of a reply. No field's decoding fails, so that a bad item does not cost the others.
type item struct {
	Subject, Predicate, Object words
	SubjectType                words `json:"subject_type"`
	ObjectType                 words `json:"object_type"`
	Sentences                  numbers
	Qualifiers                 qualifiers
	// A model that is held to no JSON Schema may give the common qualifiers as fields.
	Stance, On, Period, From, Until words
}

func (f item) proposal() ground.Proposal {
	f.Qualifiers.set(ground.Stance, f.Stance)
	f.Qualifiers.set(graph.On, f.On)
	f.Qualifiers.set(graph.Period, f.Period)
	f.Qualifiers.set(graph.From, f.From)
	f.Qualifiers.set(graph.Until, f.Until)
	return ground.Proposal{Cited: f.Sentences, Details: f.Qualifiers, Triple: graph.Triple{
		Subject: string(f.Subject), SubjectType: string(f.SubjectType), Predicate: string(f.Predicate),
		Object: string(f.Object), ObjectType: string(f.ObjectType),
	}}
}

// words is a string, a number, or a list of just one of those. Anything else is empty.
type words string

func (w *words) UnmarshalJSON(data []byte) error {
	switch c := data[0]; {
	case c == '"' && !slices.Contains(data, '\\'):
		*w = words(strings.TrimSpace(string(data[1 : len(data)-1])))
	case c == '"':
		var s string
		_ = json.Unmarshal(data, &s)
		*w = words(strings.TrimSpace(s))
	case c == '-' || '0' <= c && c <= '9':
		*w = words(data)
	case c == '[':
		var list []json.RawMessage
		if json.Unmarshal(data, &list) == nil && len(list) == 1 && list[0][0] != '[' {
			return w.UnmarshalJSON(list[0])
		}
	}
	return nil
}

// numbers is the whole numbers in any value: [1,2], 1 or "1, 2".
type numbers []int

func (n *numbers) UnmarshalJSON(data []byte) error {
	for digits := range strings.FieldsFuncSeq(string(data), func(r rune) bool { return r < '0' || r > '9' }) {
		if number, err := strconv.Atoi(digits); err == nil {
			*n = append(*n, number)
		}
	}
	return nil
}

// qualifiers is a list of names and values, or an object.
type qualifiers []ground.Detail

func (q *qualifiers) UnmarshalJSON(data []byte) error {
	var list []struct{ Name, Value words }
	var object map[string]words
	if data[0] == '[' {
		_ = json.Unmarshal(data, &list)
	} else {
		_ = json.Unmarshal(data, &object)
	}
	for _, pair := range list {
		q.set(string(pair.Name), pair.Value)
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		q.set(name, object[name])
	}
	return nil
}

func (q *qualifiers) set(name string, value words) {
	if value != "" {
		*q = append(*q, ground.Detail{Name: name, Words: string(value)})
	}
}

// list is a list of words, or just one.
type list []string

func (l *list) UnmarshalJSON(data []byte) error {
	all := make([]words, 1)
	if data[0] == '[' {
		_ = json.Unmarshal(data, &all)
	} else {
		_ = all[0].UnmarshalJSON(data)
	}
	for _, w := range all {
		if w != "" {
			*l = append(*l, string(w))
		}
	}
	return nil
}

// namings is those of a reply's names that can be read.
type namings []ground.Naming

func (n *namings) UnmarshalJSON(data []byte) error {
	var all []struct {
		Name, Type words
		Also, Here list
	}
	_ = json.Unmarshal(data, &all)
	for _, each := range all {
		*n = append(*n, ground.Naming{Name: string(each.Name), Type: string(each.Type), Also: each.Also, Here: each.Here})
	}
	return nil
}
