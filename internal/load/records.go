package load

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// record is one JSON object of a file.
type record struct {
	json json.RawMessage
	line int
	// number is the line in JSON Lines, and the position in a list.
	number int
}

// eachRecord visits the objects of JSON Lines, or of one JSON list.
func eachRecord(path, text string, visit func(record) error) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	line, counted := 1, 0
	// nextLine gives the line of whatever the decoder reads next.
	nextLine := func() int {
		at := len(text) - len(strings.TrimLeft(text[decoder.InputOffset():], " \t\n,"))
		line, counted = line+strings.Count(text[counted:max(at, counted)], "\n"), max(at, counted)
		return line
	}
	list := strings.HasPrefix(strings.TrimLeft(text, " \t\n"), "[")
	if list {
		_, _ = decoder.Token() // the bracket just seen
	}
	for position := 1; decoder.More(); position++ {
		r := record{line: nextLine(), number: position}
		if !list {
			r.number = r.line
		}
		if err := decoder.Decode(&r.json); err != nil {
			return fmt.Errorf("%s:%d: %w", path, r.line, explainJSON(err, text[counted:]))
		}
		if r.json[0] != '{' {
			return fmt.Errorf("%s:%d: expected a JSON object, in braces", path, r.line)
		}
		if err := visit(r); err != nil {
			return err
		}
	}
	if list {
		if _, err := decoder.Token(); err != nil {
			return fmt.Errorf("%s:%d: the list has no closing ]; the file may be cut short", path, nextLine())
		}
	}
	if strings.TrimSpace(text[decoder.InputOffset():]) != "" {
		return fmt.Errorf("%s:%d: unexpected text; write one JSON object a line, or one list of them", path, nextLine())
	}
	return nil
}

func explainJSON(err error, rest string) error {
	line, _, _ := strings.Cut(rest, "\n")
	switch message := err.Error(); {
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return errors.New("the JSON that starts here is not closed; the file may be cut short")
	case strings.HasPrefix(line, "```"):
		return errors.New("a Markdown fence; remove the lines with ```")
	case strings.Contains(message, "max depth"):
		return errors.New("the JSON is nested more than 10000 deep")
	case strings.Contains(message, `'\''`) || strings.Contains(line, "{“") || strings.Contains(line, ": “"):
		return fmt.Errorf("invalid JSON: %w; use straight double quotes", err)
	case strings.Contains(message, "looking for beginning"):
		return fmt.Errorf("invalid JSON: %w; JSON allows no comments, and no comma after a line or a last item", err)
	}
	return fmt.Errorf("invalid JSON in the object that starts here: %w", err)
}
