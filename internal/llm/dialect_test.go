package llm_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/llm"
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
		if r.Body.Format.Type == "json_schema" && !strings.Contains(r.Raw, "maxItems") {
			name += "-unbounded"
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
		{refusing("'json_schema' is not supported with this model", "json_schema"), "strict strict-unbounded object object"},
		{refusing("'response_format.type' must be 'json_schema' or 'text'", "json_object"), "strict strict"},
		{refusing("Unrecognized argument: response_format", "json_schema", "json_object"),
			"strict strict-unbounded object none none"},
		{refusing("bad request", "json_schema", "json_object"),
			"strict strict-unbounded object none none"},
		{func(w http.ResponseWriter, r received) {
			if r.Body.Format.Schema.Strict {
				fail(w, 400, "This model does not support strict mode in response_format.")
				return
			}
			succeed(w, r)
		}, "strict strict-unbounded schema-unbounded schema-unbounded"},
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
	other := question("bad schema")
	other.Schema = json.RawMessage(strings.ReplaceAll(closedSchema, "zebra", "yak"))
	for _, request := range []llm.Request{question("good"), other, question("good"), other} {
		mustAsk(t, client, request)
	}
	_, err = client.Complete(t.Context(), question("bad text"))
	wantError(t, err, nil, "bad request")
	equal(t, "formats", formats(s), "strict strict-unbounded object none "+
		"strict strict strict-unbounded object strict object strict")
}

func TestABareRefusalOfLargeBoundsLeavesTheSmallOnes(t *testing.T) {
	client, s := listening(t, config.Model{}, func(w http.ResponseWriter, r received) {
		if strings.Contains(r.Raw, `"maxItems":300`) {
			respond(w, 400, `[{"error":{"code":400,"message":"Request contains an invalid argument."}}]`)
			return
		}
		succeed(w, r)
	})
	large := question("q")
	large.Schema = json.RawMessage(strings.Replace(closedSchema, ":3}", ":300}", 1))
	mustAsk(t, client, question("q"))
	equal(t, "step downs at first", len(client.StepDowns()), 0)
	for _, request := range []llm.Request{large, large, question("q")} {
		mustAsk(t, client, request)
	}
	equal(t, "formats", formats(s), "strict strict strict-unbounded strict-unbounded strict")
	equal(t, "step downs", len(client.StepDowns()), 1)
	equal(t, "step downs of another run", len(client.Within(nil).StepDowns()), 0)
}

func TestThePortableSchemaAllowsTheSameReplies(t *testing.T) {
	const (
		name    = `"name":{"type":"string","maxLength":9}`
		written = `{"type":"object","properties":{"steps":{"type":"array","minItems":2,"items":{"anyOf":[` +
			`{"type":"object","properties":{"do":{"type":"string","const":"find"},` + name + `},"required":["do","name"]},` +
			`{"type":"object","properties":{"do":{"type":"string","enum":["take"]},` + name +
			`,"at":{"$ref":"#/$defs/n"},"of":{"type":"array","items":{"type":"integer"}}},"required":["do","name","at"]}` +
			`]}}},"required":["steps"],"$defs":{"n":{"type":"integer","minimum":1}}}`
		portable = `{"type":"object","properties":{"steps":{"type":"array","items":{"type":"object","properties":{` +
			`"do":{"type":"string","enum":["find","take"]},"name":{"type":"string"},` +
			`"at":{"anyOf":[{"$ref":"#/$defs/n"},{"type":"null"}]},"of":{"type":"array","items":{"type":"integer"}}},` +
			`"required":["do","name","at","of"],"additionalProperties":false}}},"required":["steps"],` +
			`"additionalProperties":false,"$defs":{"n":{"type":"integer"}}}`
	)
	client, s := listening(t, config.Model{}, func(w http.ResponseWriter, r received) {
		if !r.Body.Format.Schema.Strict {
			fail(w, 400, "response_format.json_schema.strict: Input should be True")
			return
		}
		finish(w, `{"steps":[{"do":"find","name":"A&B","at":null,"of":[12345678901234567890]}]}`, "stop", 5)
	})
	request := question("q")
	request.Schema = json.RawMessage(written)
	equal(t, "reply", mustAsk(t, client, request).Content,
		`{"steps":[{"do":"find","name":"A&B","of":[12345678901234567890]}]}`)
	equal(t, "second format", string(s.seen()[1].Fields["response_format"]),
		`{"type":"json_schema","json_schema":{"name":"reply","schema":`+portable+`,"strict":true}}`)
}

func TestOneComplexSchemaDoesNotWeakenLaterOnes(t *testing.T) {
	client, s := listening(t, config.Model{}, func(w http.ResponseWriter, r received) {
		if strings.Contains(r.Raw, "yak") {
			fail(w, 400, "Schema is too complex for compilation.")
			return
		}
		succeed(w, r)
	})
	first := question("q")
	first.Schema = json.RawMessage(strings.ReplaceAll(closedSchema, "zebra", "yak"))
	mustAsk(t, client, first)
	mustAsk(t, client, question("q"))
	equal(t, "formats", formats(s), "strict strict-unbounded object strict")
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
	equal(t, "requests", len(s.seen()), 7)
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
		equal(t, c.schema, strings.TrimSuffix(formats(s), "-unbounded"), c.want)
	}
}
