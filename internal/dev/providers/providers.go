package providers

import (
	"net/http"
	"slices"
	"strings"

	"github.com/relata/relata/internal/llm"
)

const (
	bearer = "Authorization"
	// reasoning is more than any first cap for a short answer.
	reasoning = 1500
)

// All lists the providers.
var All = []Provider{
	{Name: "OpenAI", Base: "/v1", key: bearer, check: openAIReasoning, Reasoning: reasoning, cut: invalid(
		"Could not finish the message because max_tokens or model output limit was reached. " +
			"Please try again with higher max_tokens.")},
	{Name: "Azure", Base: "/openai/v1", Azure: true, key: "Api-Key", check: openAI},
	{Name: "Azure, classic API", Azure: true, key: "Api-Key", check: azureClassic,
		path: "/openai/deployments/" + Model + "/chat/completions?api-version=2024-10-21"},
	{Name: "Anthropic", Base: "/v1/", key: bearer, check: anthropic},
	{Name: "Gemini", Base: "/v1beta/openai/", key: bearer, check: gemini, Reasoning: reasoning},
	{Name: "Groq", Base: "/openai/v1", key: bearer, check: groq, Reasoning: reasoning,
		cut: failedGeneration("max completion tokens reached before generating a valid document")},
	{Name: "OpenRouter", Base: "/api/v1", key: bearer, check: openRouter, Reasoning: reasoning,
		reasoningField: "reasoning"},
	{Name: "Ollama", Base: "/v1", check: ollama},
	{Name: "vLLM", Base: "/v1", check: vLLM, Reasoning: reasoning, reasoningField: "reasoning_content"},
	{Name: "llama.cpp", Base: "/v1", check: llamaCPP},
	{Name: "LM Studio", Base: "/v1", check: lmStudio},
}

// strictMode is the rules that OpenAI and Groq share.
func strictMode(r request) response {
	const start = "Invalid schema for response_format 'reply': "
	switch format := r.Format.JSON; {
	case r.Format.Type == "json_object" && !slices.ContainsFunc(r.Messages, mentionsJSON):
		return invalid("'messages' must contain the word 'json' to use 'response_format' of type 'json_object'.")
	case format.Strict && format.Schema.has(isOpen):
		return invalid(start + "'additionalProperties' is required to be supplied and to be false.")
	case format.Strict && format.Schema.has(hasOptional):
		return invalid(start + "'required' is required to be supplied and to be an array including every key in properties.")
	}
	return response{}
}

func mentionsJSON(m llm.Message) bool { return strings.Contains(strings.ToLower(m.Content), "json") }

func openAI(r request, _ int64) response {
	if r.Format.JSON.Strict && r.Format.JSON.Schema.has(sharesFirstKey) {
		return invalid("Invalid schema: Objects provided via 'anyOf' must not share identical first keys.")
	}
	return strictMode(r)
}

func openAIReasoning(r request, n int64) response {
	switch {
	case r.MaxTokens > 0:
		return invalid("Unsupported parameter: 'max_tokens' is not supported with this model. " +
			"Use 'max_completion_tokens' instead.")
	case r.Temperature != nil && *r.Temperature != 1:
		return invalid("Unsupported value: 'temperature' does not support this value with this model.")
	}
	return openAI(r, n)
}

func azureClassic(r request, n int64) response {
	if format := r.Format.JSON; format.Strict && (format.Schema.has(boundsList) || format.Schema.has(boundsValue)) {
		return invalid("Invalid schema for response_format 'reply': 'maxItems' is not permitted.")
	}
	return openAI(r, n)
}

func anthropic(r request, _ int64) response {
	const start = "response_format.json_schema."
	switch format := r.Format.JSON; {
	case r.Format.Type == "":
	case r.Format.Type != "json_schema":
		return invalid("response_format.type: Input should be 'json_schema'")
	case !format.Strict:
		return invalid(start + "strict: Input should be True")
	case format.Schema.has(boundsList):
		return invalid(start + "schema: For 'array' type, property 'maxItems' is not supported")
	case format.Schema.has(boundsValue):
		return invalid(start + "schema: For this type, bounds are not supported")
	case format.Schema.has(isOpen):
		return invalid(start + "schema: For 'object' type, 'additionalProperties' must be explicitly set to false")
	case format.Schema.count(isUnion) > 16:
		return invalid("Schemas contains too many parameters with union types.")
	}
	return response{}
}

func gemini(r request, n int64) response {
	// Google gives no figure for what is too large.
	large := func(s *schema) bool { return s.MaxItems != nil && *s.MaxItems > 4 }
	switch {
	case r.Format.JSON.Schema.has(large):
		return response{http.StatusBadRequest,
			`[{"error":{"code":400,"message":"Request contains an invalid argument.","status":"INVALID_ARGUMENT"}}]`}
	case n%10 == 0:
		return response{http.StatusTooManyRequests, `[{"error":{"code":429,"status":"RESOURCE_EXHAUSTED",` +
			`"message":"You exceeded your current quota.",` +
			`"details":[{"@type":"type.googleapis.com/google.rpc.RetryInfo","retryDelay":"0.1s"}]}}]`}
	}
	return response{}
}

func groq(r request, n int64) response {
	if r.Format.Type != "" && n%5 == 0 {
		return failedGeneration("Here is the JSON that you asked for:")
	}
	return strictMode(r)
}

func failedGeneration(text string) response {
	return response{http.StatusBadRequest, `{"error":{"message":"Failed to generate JSON. Please adjust your prompt.",` +
		`"type":"invalid_request_error","code":"json_validate_failed","failed_generation":` + encode(text) + `}}`}
}

// openRouter has sent its headers by the time that a provider behind it fails.
func openRouter(r request, n int64) response {
	if n%5 == 0 {
		return response{http.StatusOK, `{"error":{"code":502,"message":"Provider returned error"}}`}
	}
	return strictMode(r)
}

func ollama(request, int64) response { return response{} }

func vLLM(r request, _ int64) response {
	if llm.EstimateInput(llm.Request{Messages: r.Messages})+r.limit() > 8192 {
		return response{http.StatusBadRequest,
			`{"object":"error","message":"This model's maximum context length is 8192 tokens.","code":400}`}
	}
	return response{}
}

func llamaCPP(r request, _ int64) response {
	// Its grammars write a repetition out, up to a limit.
	if r.Format.JSON.Schema.has(func(s *schema) bool { return s.MaxItems != nil && *s.MaxItems > 2000 }) {
		return refusal(http.StatusInternalServerError, "failed to parse grammar")
	}
	return response{}
}

func lmStudio(r request, _ int64) response {
	if r.Format.Type == "json_object" {
		return response{http.StatusBadRequest, `{"error":"'response_format.type' must be 'json_schema' or 'text'"}`}
	}
	return response{}
}
