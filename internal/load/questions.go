package load

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/strictyaml"
)

// ErrSamples means that a file holds labelled texts, not questions.
var ErrSamples = errors.New("the file holds samples, not questions")

// Questions reads labelled questions from JSON Lines or a JSON list.
func Questions(path string) ([]graph.Question, error) {
	text, err := strictyaml.ReadText(path, maxSamplesBytes)
	if err != nil {
		return nil, err
	}
	var questions []graph.Question
	err = eachRecord(path, text, func(r record) error {
		question, err := readQuestion(r.json, questions == nil)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", path, r.line, err)
		}
		questions = append(questions, question)
		return nil
	})
	if err == nil && questions == nil {
		err = fmt.Errorf("%s holds no questions", path)
	}
	return questions, err
}

func readQuestion(data []byte, first bool) (graph.Question, error) {
	var fields object
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&fields); err != nil {
		return graph.Question{}, err
	}
	_, triples := fields["spo_list"]
	if _, asked := fields["question"]; first && (triples || !asked && fields["text"] != nil) {
		return graph.Question{}, ErrSamples
	}
	var q graph.Question
	var errs [6]error
	q.Question, errs[0] = fields.required("question", fields["question"])
	q.Start, errs[1] = words("start", fields["start"])
	q.Program, errs[2] = words("program", fields["program"])
	q.Answers, errs[3] = wordList("answers", fields["answers"])
	q.Path, errs[4] = wordList("path", fields["path"])
	if _, given := fields["answers"]; !given {
		errs[5] = fmt.Errorf(`"answers" is missing; write [] if there is none%s`, fields.near("answers"))
	}
	return q, cmp.Or(errs[:]...)
}

// wordList takes a lone value as a list of one.
func wordList(key string, v any) ([]string, error) {
	items, isList := v.([]any)
	if !isList && v != nil {
		items = []any{v}
	}
	list := make([]string, len(items))
	for i, item := range items {
		if truth, ok := item.(bool); ok {
			item = fmt.Sprint(truth)
		}
		var err error
		if list[i], err = words(key, item); err != nil || list[i] == "" {
			return nil, fmt.Errorf("%q must be a list of texts or numbers", key)
		}
	}
	return list, nil
}
