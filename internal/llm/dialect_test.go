package llm_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/config"
)

func refusing(message string, formats ...string) handler {
	return func(w http.ResponseWriter, r received) {
		if slices.Contains(formats, r.Body.Format.Type) {
			fail(w, 400, message)
			return
		}
		succeed(w, r)
	}
}

func formats(s *server) string {
	var all []string
	for _, r := range s.seen() {
		name := map[string]string{"json_schema": "schema", "json_object": "object", "": "none"}[r.Body.Format.Type]
		if r.Body.Format.Schema.Strict {
			name = "strict"
		}
		all = append(all, name)
	}
	return strings.Join(all, " ")
}

func TestFormatStepsDownOnceAndIsRemembered(t *testing.T) {
	for _, c := range []struct {
		serve handler
		want  string
	}{
		{succeed, "strict strict"},
		{refusing("'json_schema' is not supported with this model", "json_schema"), "strict object object"},
		{refusing("'response_format.type' must be 'json_schema' or 'text'", "json_object"), "strict strict"},
		{refusing("Unrecognized argument: response_format", "json_schema", "json_object"), "strict object none none"},
		{refusing("bad request", "json_schema", "json_object"), "strict object none none"},
		{func(w http.ResponseWriter, r received) {
			if r.Body.Format.Schema.Strict {
				fail(w, 400, "Invalid schema for response_format 'reply': 'maxItems' is not permitted.")
				return
			}
			succeed(w, r)
		}, "strict schema schema"},
	} {
		client, s := listening(t, config.Model{Attempts: 1}, c.serve)
		mustAsk(t, client, question("first"))
		mustAsk(t, client.Within(nil), question("second"))
		equal(t, "formats", formats(s), c.want)
		for _, r := range s.seen() {
			equal(t, "tools sent", r.Fields["tools"] != nil, false)
		}
	}
}

func TestOneBadRequestDoesNotWeakenTheOthers(t *testing.T) {
	client, s := listening(t, config.Model{}, func(w http.ResponseWriter, r received) {
		switch {
		case r.prompt() == "bad text":
			fail(w, 400, "bad request")
		case r.prompt() == "bad schema" && r.Body.Format.Type == "json_schema":
			fail(w, 500, "failed to parse grammar")
		default:
			succeed(w, r)
		}
	})
	_, err := client.Complete(t.Context(), question("bad text"))
	wantError(t, err, nil, "bad request")
	for _, text := range []string{"good", "bad schema", "good"} {
		mustAsk(t, client, question(text))
	}
	equal(t, "formats", formats(s), "strict object none strict strict object strict")
}

func TestParametersAdaptFromErrors(t *testing.T) {
	client, s := listening(t, config.Model{Attempts: 1}, func(w http.ResponseWriter, r received) {
		switch {
		case r.Fields["max_tokens"] != nil:
			fail(w, 400, "Unsupported parameter: 'max_tokens' is not supported with this model. "+
				"Use 'max_completion_tokens' instead.")
		case r.Fields["temperature"] != nil:
			fail(w, 400, "Unsupported value: 'temperature' does not support 0 with this model.")
		case string(r.Fields["max_completion_tokens"]) != "64":
			fail(w, 400, "max_tokens is too large: 100. This model supports at most 64 completion tokens.")
		default:
			succeed(w, r)
		}
	})
	equal(t, "calls at first", mustAsk(t, client, question("q")).Usage.Calls, 4)
	equal(t, "calls later", mustAsk(t, client, question("q")).Usage.Calls, 1)
	equal(t, "formats", formats(s), "strict strict strict strict strict")
}

func TestAdaptingEnds(t *testing.T) {
	client, s := listening(t, config.Model{},
		always(400, "invalid schema; unsupported max_tokens, temperature and response_format"))
	_, err := client.Complete(t.Context(), question("q"))
	wantError(t, err, nil, "unsupported max_tokens")
	equal(t, "requests", len(s.seen()), 6)
}

func TestStrictOnlyWhenTheSchemaQualifies(t *testing.T) {
	closed := func(a string) string {
		return `{"type":"object","properties":{"a":` + a + `},"required":["a"],"additionalProperties":false}`
	}
	for _, c := range []struct{ schema, want string }{
		{closed(`{"anyOf":[{"type":"null"},` + closedSchema + `]}`), "strict"},
		{closed(`{"type":"object","properties":{}}`), "schema"},
		{closed(`{"oneOf":[{"type":"string"}]}`), "schema"},
		{closed(`{"type":"array"}`), "schema"},
		{closed(`{"type":"string","enum":[` + strings.Repeat(`"a",`, 1000) + `"b"]}`), "schema"},
		{strings.Replace(closedSchema, `["zebra",`, "[", 1), "schema"},
		{`{"type":"array","items":{"type":"string"}}`, "schema"},
		{"", "none"},
	} {
		client, s := inMemory(t, config.Model{}, 1, succeed)
		request := question("q")
		request.Schema = json.RawMessage(c.schema)
		mustAsk(t, client, request)
		equal(t, c.schema, formats(s), c.want)
	}
}
