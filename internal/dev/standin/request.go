package standin

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/llm"
)

type request struct {
	Model               string        `json:"model"`
	Messages            []llm.Message `json:"messages"`
	MaxTokens           int           `json:"max_tokens"`
	MaxCompletionTokens int           `json:"max_completion_tokens"`
}

// passage is the text under extraction.
type passage struct {
	context   []string
	sentences []numbered
	lines     []string // the sentences as the prompt broke them
}

type numbered struct {
	number int
	text   string
}

// Passage returns the sentences that a chat request asks about, joined by single spaces and without their headings.
// It is empty for any other request.
func Passage(requestBody []byte) string {
	var req request
	if json.Unmarshal(requestBody, &req) != nil {
		return ""
	}
	p, _ := req.passage()
	texts := make([]string, len(p.sentences))
	for i, s := range p.sentences {
		texts[i] = s.text
	}
	return strings.Join(texts, " ")
}

// section returns the labels and texts of the "[label] text" lines under a title. It takes the last user turn that has
// the title: earlier ones are samples, and later ones are what tools found.
func (r request) section(title string) (lines [][2]string, ok bool) {
	for _, m := range slices.Backward(r.Messages) {
		_, body, found := strings.Cut("\n"+m.Content, "\n"+title+"\n")
		if !found || m.Role != llm.User {
			continue
		}
		for line := range strings.SplitSeq(body, "\n") {
			label, text, found := strings.Cut(line, "] ")
			if !found || !strings.HasPrefix(label, "[") {
				break
			}
			lines = append(lines, [2]string{label[1:], text})
		}
		return lines, true
	}
	return nil, false
}

func (r request) passage() (passage, bool) {
	var p passage
	lines, ok := r.section("Passage:")
	for _, line := range lines {
		number, err := strconv.Atoi(line[0])
		if err != nil {
			p.context = append(p.context, line[1])
			continue
		}
		p.lines = append(p.lines, line[1])
		if last := len(p.sentences) - 1; last >= 0 && p.sentences[last].number == number {
			p.sentences[last].text += " " + line[1]
		} else {
			p.sentences = append(p.sentences, numbered{number, line[1]})
		}
	}
	return p, ok
}

func (r request) pairs(title string) ([][2]graph.Mention, bool) {
	lines, ok := r.section(title)
	pairs := make([][2]graph.Mention, len(lines))
	for i, line := range lines {
		if json.Unmarshal([]byte(line[1]), &pairs[i]) != nil {
			return nil, false
		}
	}
	return pairs, ok
}

// design declares each of the relations that a first reading found.
func (r request) design() string {
	type relation struct{ Name, Subject, Object string }
	var relations []relation
	_, found, _ := strings.Cut(r.Messages[len(r.Messages)-1].Content, "\nRelations found:\n")
	for line := range strings.Lines(found) {
		var t graph.Triple
		if json.Unmarshal([]byte(strings.TrimPrefix(line, "- ")), &t) == nil {
			relations = append(relations, relation{t.Predicate, t.SubjectType, t.ObjectType})
		}
	}
	return `{"relations":` + encode(relations) + "}"
}
