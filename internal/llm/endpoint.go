package llm

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/hint"
)

const (
	openAIURL = "https://api.openai.com/v1"
	// azureVersion is the last generally available version of Azure's classic API. It has json_schema.
	azureVersion = "2024-10-21"
)

var azureHosts = []string{
	".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com",
	".openai.azure.us", ".openai.azure.cn",
}

// endpoint is a base URL, taken apart so that the part which errors show holds no credentials.
type endpoint struct {
	base    string
	query   url.Values
	user    *url.Userinfo
	azure   bool
	classic bool // Azure's API with the deployment in the path
}

func newEndpoint(settings config.Model) (endpoint, error) {
	raw := strings.TrimSpace(settings.BaseURL)
	if raw == "" && settings.Azure {
		return endpoint{}, errors.New("set OPENAI_BASE_URL to the Azure resource, as in https://NAME.openai.azure.com")
	}
	if raw == "" && strings.TrimSpace(settings.APIKey) == "" {
		return endpoint{}, errors.New("no model server is set: set OPENAI_BASE_URL " +
			"(http://localhost:11434/v1 for Ollama), or OPENAI_API_KEY for OpenAI")
	}
	u, err := url.Parse(cmp.Or(raw, openAIURL))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		// The value is not shown, since any part of it may be a password.
		return endpoint{}, errors.New("OPENAI_BASE_URL is not an http or https URL, such as http://localhost:11434/v1")
	}
	path := strings.TrimSuffix(strings.TrimRight(u.EscapedPath(), "/"), "/chat/completions")
	e := endpoint{query: u.Query(), user: u.User}
	host := strings.ToLower(u.Hostname())
	e.azure = settings.Azure || strings.Contains(path, "/openai/deployments/") ||
		slices.ContainsFunc(azureHosts, func(suffix string) bool { return strings.HasSuffix(host, suffix) })
	e.classic = e.azure && !strings.HasSuffix(path, "/openai/v1")
	version := cmp.Or(settings.APIVersion, e.query.Get("api-version"))
	if e.classic {
		path, _, _ = strings.Cut(path, "/openai/deployments")
		path = strings.TrimSuffix(path, "/openai") + "/openai"
		version = cmp.Or(version, azureVersion)
	}
	if version != "" {
		e.query.Set("api-version", version)
	}
	e.base = u.Scheme + "://" + u.Host + path
	return e, nil
}

// of returns the base URL for requests to a model.
func (e endpoint) of(model string) string {
	if e.classic && model != "" {
		return e.base + "/deployments/" + url.PathEscape(model)
	}
	return e.base
}

// advice says what to do about an address at which no API answers.
func (e endpoint) advice() string {
	switch {
	case e.azure:
		return "check OPENAI_BASE_URL" + hint.Of("and model.api_version")
	case strings.HasSuffix(e.base, "/v1"):
		return "check the base URL, OPENAI_BASE_URL"
	}
	return "check the base URL, OPENAI_BASE_URL: it usually ends in /v1, as in " + e.base + "/v1"
}
