package llm_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/relata/relata/internal/llm"
)

type facts struct {
	Facts []string `json:"facts"`
}

var readable = []struct{ name, content, want string }{
	{"clean", `{"facts":["a","b"]}`, "a|b"},
	{"no facts", "\ufeff {\"facts\": []}\n", ""},
	{"fence and chatter", "Sure:\n```json\n{\"facts\":[\"a ``` b\"]}\n```\nBased on line [2].", "a ``` b"},
	{"braces in prose", `It's {like this, see}. {"facts":["a}"]} Done :-{`, "a}"},
	{"a sketch first", "As in {\"facts\": [\n```json\n{\"facts\":[\"a\"]}\n```", "a"},
	{"an empty example after", `{"facts":["a"]} With none I would say {"facts":[]}.`, "a"},
	{"a draft", `<think>maybe {"facts":["a longer draft"]}</think>{"facts":["a"]}`, "a"},
	{"a draft opened by the template", `maybe {"facts":["a longer draft"]}</think>{"facts":["a"]}`, "a"},
	{"markers in values", `{"facts":["the <think> marker","</think>"]}`, "the <think> marker|</think>"},
	{"both", `<think>{"facts":[]}</think> {"facts":["the <think> marker"]}`, "the <think> marker"},
	{"the schema first", `{"type":"object","properties":{"facts":{"type":"array"}}} {"facts":["a"]}`, "a"},
	{"trailing commas", `{"facts":["a",],}`, "a"},
	{"Python", `{'facts': ['a } b', "it's"]}`, "a } b|it's"},
	{"JavaScript", "{\n// what's found\nfacts: [\"a\"]}", "a"},
	{"a raw line break", "{\"facts\":[\"a\nb\"]}", "a\nb"},
}

func TestAnswerIsFound(t *testing.T) {
	for _, c := range readable {
		var got facts
		equal(t, c.name+": error", llm.Decode(llm.Reply{Content: c.content}, &got, "tool", "facts"), nil)
		equal(t, c.name, strings.Join(got.Facts, "|"), c.want)
	}
}

var unreadable = []string{
	`{}`,
	`{"type":"object","properties":{"facts":{"type":"array"}},"required":["facts"]}`,
	`{"facts":{"type":"array"}}`,
	`{"note":"facts"}`,
	`{"facts":[...]}`,
	`{"facts":["Orlo Mi`,
	`{"facts":["a"]`,
	`Say {"facts":[]} for none. {"facts":["Orlo Mills","Tarn`,
	"I found no facts.",
	`{"facts":[` + strings.Repeat(`""\`, 4000) + ",]}",
	"{" + strings.Repeat("\n", 8000),
	`{"facts":` + strings.Repeat("[", 50000) + "," + strings.Repeat("]", 50000) + "}",
}

func TestNonAnswerIsAFailureNotAnEmptyResult(t *testing.T) {
	for _, content := range unreadable {
		err := llm.Decode(llm.Reply{Content: content}, new(facts), "facts", "type")
		wantError(t, err, nil, "starts: "+strings.TrimSpace(content[:min(len(content), 20)]))
		equal(t, "the error is short", len(err.Error()) < 600, true)
	}
}

func TestTruncatedReplyIsNeverUsed(t *testing.T) {
	for _, content := range []string{`{"facts":["Orlo Mi`, `{"facts":["a"]} or rather`, ""} {
		var got facts
		wantError(t, llm.Decode(llm.Reply{Content: content, Truncated: true}, &got, "facts"), llm.ErrTruncated)
		equal(t, "facts", len(got.Facts), 0)
	}
}

func TestReasoningIsUsedOnlyIfFinishedAndValid(t *testing.T) {
	const thoughts = `Perhaps {"facts":["a longer draft"]}. No: {"facts":["a"]}`
	var got facts
	equal(t, "error", llm.Decode(llm.Reply{Content: thoughts, Reasoned: true}, &got, "facts"), nil)
	equal(t, "facts", strings.Join(got.Facts, "|"), "a")
	for reply, kind := range map[llm.Reply]error{
		{Content: thoughts, Reasoned: true, Truncated: true}: llm.ErrTruncated,
		{Content: "<think>" + thoughts, Truncated: true}:     llm.ErrTruncated,
		{Content: "<think>" + thoughts + "</think>"}:         llm.ErrEmpty,
		{Content: "Let me see.", Reasoned: true}:             llm.ErrEmpty,
		{Content: `{facts: ["a"]}`, Reasoned: true}:          llm.ErrEmpty,
	} {
		wantError(t, llm.Decode(reply, &got, "facts"), kind, "reasoning budget", "max_reply_tokens")
	}
	wantError(t, llm.Decode(llm.Reply{Content: " \n"}, &got, "facts"), llm.ErrEmpty)
}

func FuzzDecode(f *testing.F) {
	for _, c := range readable {
		f.Add(c.content)
	}
	for _, content := range unreadable {
		f.Add(content[:min(len(content), 200)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		var object map[string]json.RawMessage
		if llm.Decode(llm.Reply{Content: text}, &object, "facts") == nil && len(object) == 0 {
			t.Errorf("%q was taken as an answer, and has nothing in it", text)
		}
		if !utf8.ValidString(text) {
			return
		}
		quoted, _ := json.Marshal(text)
		whole := `{"facts":[` + string(quoted) + `]}`
		var got facts
		err := llm.Decode(llm.Reply{Content: "<think>{</think>```json\n" + whole + "\n``` [2]"}, &got, "facts")
		if err != nil || len(got.Facts) != 1 || got.Facts[0] != text {
			t.Errorf("%q came back as %q, %v", text, got.Facts, err)
		}
		if cut := whole[:len(whole)/2+1]; llm.Decode(llm.Reply{Content: cut}, &got, "facts") == nil {
			t.Errorf("%q was completed", cut)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	clean := `{"facts":[` + strings.Repeat(`"Orlo Mills supplies steel",`, 200) + `"a"]}`
	for name, content := range map[string]string{
		"clean":         clean,
		"repaired":      `{"facts":[` + strings.Repeat(`'Orlo Mills supplies steel',`, 200) + `]}`,
		"1MB of braces": strings.Repeat(`{"a":`+"```json", 1<<20/12),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_ = llm.Decode(llm.Reply{Content: content}, new(facts), "facts")
			}
		})
	}
	b.Run("json.Unmarshal alone", func(b *testing.B) {
		for b.Loop() {
			_ = json.Unmarshal([]byte(clean), new(facts))
		}
	})
}
