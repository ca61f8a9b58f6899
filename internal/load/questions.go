package load

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/strictyaml"
)

// ErrNoQuestions means that a file does not start with a question.
var ErrNoQuestions = errors.New(`expected objects with "question" and "answers"`)

// Questions reads labelled questions and claims from JSON Lines or a JSON list.
func Questions(path string) ([]graph.Question, error) {
	text, err := strictyaml.ReadText(path, maxSamplesBytes)
	if err != nil {
		return nil, err
	}
	var questions []graph.Question
	places := map[string]int{} // in the list, by the number of a record
	err = eachRecord(path, text, func(r record) error {
		question, err := readQuestion(r.json, questions == nil, places)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", path, r.line, err)
		}
		questions = append(questions, question)
		places[strconv.Itoa(r.number)] = len(questions)
		return nil
	})
	if questions == nil && !strings.Contains(text, `"question"`) && !strings.Contains(text, `"claim"`) {
		return nil, fmt.Errorf("%s: %w", path, ErrNoQuestions)
	} else if err != nil {
		return nil, err
	}
	return questions, nil
}

func readQuestion(data []byte, first bool, places map[string]int) (graph.Question, error) {
	var fields object
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&fields); err != nil {
		return graph.Question{}, err
	}
	if first && (fields["spo_list"] != nil ||
		fields["question"] == nil && fields["answers"] == nil && fields["claim"] == nil) {
		return graph.Question{}, ErrNoQuestions
	} else if fields["claim"] != nil && fields["question"] == nil {
		return readClaim(fields)
	}
	var q graph.Question
	var errs [9]error
	q.Question, errs[0] = fields.required("question", fields["question"])
	q.Start, errs[1] = words("start", fields["start"])
	q.Program, errs[2] = words("program", fields["program"])
	q.Answers, errs[3] = wordList("answers", fields["answers"])
	q.Path, errs[4] = wordList("path", fields["path"])
	q.Accepted, errs[6] = wordList("accepted", fields["accepted"])
	q.Documents, errs[8] = wordList("documents", fields["documents"])
	if after := fields["after"]; after != nil {
		if q.After = places[fmt.Sprint(after)]; q.After == 0 {
			errs[7] = errors.New(`"after" must be the line of an earlier question`)
		}
	}
	if _, given := fields["answers"]; !given && len(q.Accepted)+len(q.Documents) == 0 {
		errs[5] = fmt.Errorf(`"answers" is missing; write [] if there is none%s`, fields.near("answers"))
	}
	return q, cmp.Or(errs[:]...)
}

func readClaim(fields object) (graph.Question, error) {
	claim, err := fields.required("claim", fields["claim"])
	if err != nil {
		return graph.Question{}, err
	}
	verdict, err := fields.required("verdict", fields["verdict"])
	q := graph.Question{Question: claim, Verdict: graph.Support(strings.ToLower(verdict))}
	if err == nil && !slices.Contains([]graph.Support{graph.Supported, graph.Contradicted, graph.Unknown}, q.Verdict) {
		err = fmt.Errorf(`"verdict" must be supported, contradicted or unknown, not %q`, verdict)
	}
	return q, err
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
