package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/relata/relata/internal/text/decode"
	"github.com/relata/relata/internal/text/names"
)

// WithDefaults fills in the workspace, the chunk size, the concurrency and Neo4j's user and database. It leaves alone
// what a workspace remembers, the strategy and the model.
func (c Config) WithDefaults() Config {
	c.Workspace = cmp.Or(c.Workspace, ".relata")
	c.Corpus.ChunkSize = cmp.Or(c.Corpus.ChunkSize, 4000)
	c.Extract.Concurrency = cmp.Or(c.Extract.Concurrency, 8)
	c.Neo4j.Username = cmp.Or(c.Neo4j.Username, "neo4j")
	c.Neo4j.Database = cmp.Or(c.Neo4j.Database, "neo4j")
	return c
}

// Validate reports every setting that is out of range, by its name in relata.yaml. Zero values are valid. It opens no
// file or connection, and leaves the strategy to the extractor.
func (c Config) Validate() error {
	var store error
	if stores := []string{SQLite, Neo4j}; c.Store != "" && !slices.Contains(stores, c.Store) {
		store = fmt.Errorf("store must be sqlite or neo4j, not %q%s", c.Store, names.Suggest(c.Store, stores))
	}
	return errors.Join(store, c.Corpus.validate(), validateConverters(c.Converters),
		within("extract.concurrency", c.Extract.Concurrency, 1, 1024),
		fraction("extract.escalate (--escalate)", c.Extract.Escalate),
		fraction("extract.min_confidence (--min-confidence)", c.Extract.MinConfidence),
		address("extract.encyclopedia", c.Extract.Encyclopedia, "an address that needs none", "https", "http"),
		c.Model.validate(), c.Neo4j.validate(), c.validatePlaces())
}

func (c Corpus) validate() error {
	problems := []error{
		within("corpus.chunk_size", c.ChunkSize, 100, 1_000_000),
		patterns("corpus.include", c.Include),
		patterns("corpus.exclude", c.Exclude),
	}
	if _, err := decode.Reader(strings.NewReader(""), c.Encoding); err != nil {
		problems = append(problems, fmt.Errorf("corpus.encoding: %w", err))
	}
	return errors.Join(problems...)
}

func validateConverters(converters []Converter) error {
	var problems []error
	for i, c := range converters {
		if len(c.Extensions) == 0 || len(c.Command) == 0 || c.Command[0] == "" {
			problems = append(problems, fmt.Errorf("converters: item %d needs extensions and a command", i+1))
		}
		for _, name := range c.Extensions {
			if bare := strings.TrimLeft(name, "*."); bare == "" || strings.ContainsAny(bare, `./\, `) {
				problems = append(problems, fmt.Errorf("converters: %q is not one extension; list them as [rtf, doc]", name))
			}
		}
		problems = append(problems, notNegative("converters: timeout", c.Timeout))
	}
	return errors.Join(problems...)
}

func (m Model) validate() error {
	var tiny error
	if !slices.Contains([]string{"", "auto", "always", "never"}, m.Tiny) {
		tiny = fmt.Errorf("model.tiny must be auto, always or never, not %q", m.Tiny)
	}
	problems := []error{
		tiny,
		address("model.base_url (OPENAI_BASE_URL)", m.BaseURL, "OPENAI_API_KEY", "https", "http"),
		within("model.temperature", m.Temperature, 0, 2),
		notNegative("model.max_reply_tokens", m.MaxReplyTokens),
		notNegative("model.timeout", m.Timeout),
		within("model.attempts", m.Attempts, 1, 100),
		notNegative("model.requests_per_minute", m.RequestsPerMinute),
		notNegative("model.tokens_per_minute", m.TokensPerMinute),
		notNegative("model.prices.input", m.Prices.Input),
		notNegative("model.prices.output", m.Prices.Output),
		notNegative("model.prices.cached", m.Prices.Cached),
	}
	if len(m.TokenCommand) > 0 && m.TokenCommand[0] == "" {
		problems = append(problems, errors.New("model.token_command must start with a program"))
	}
	if _, err := json.Marshal(m.Extra); err != nil {
		problems = append(problems, fmt.Errorf("model.extra cannot be sent as JSON: %w", err))
	}
	return errors.Join(problems...)
}

func (s Server) validate() error {
	problems := []error{address("neo4j.uri (NEO4J_URI)", s.URI, "NEO4J_USERNAME and NEO4J_PASSWORD",
		"neo4j", "neo4j+s", "neo4j+ssc", "bolt", "bolt+s", "bolt+ssc")}
	for i, known := range s.Known {
		if known.Label == "" || known.Name == "" || known.Key == "" {
			problems = append(problems, fmt.Errorf("neo4j.known: item %d needs a label, a name and a key", i+1))
		}
	}
	return errors.Join(problems...)
}

func within[T int | float64](setting string, v, low, high T) error {
	if v == 0 || (low <= v && v <= high) {
		return nil
	}
	return fmt.Errorf("%s must be from %v to %v, not %v", setting, low, high, v)
}

func fraction(setting string, v *float64) error {
	if v == nil {
		return nil
	}
	return within(setting, *v, 0, 1)
}

func notNegative[T int | ~int64 | float64](setting string, v T) error {
	if v >= 0 && !math.IsInf(float64(v), 0) {
		return nil
	}
	return fmt.Errorf("%s must be 0 or more, not %v", setting, v)
}

func patterns(setting string, list []string) error {
	for _, pattern := range list {
		if !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("%s: %q is not a glob pattern; close its brackets and braces", setting, pattern)
		}
	}
	return nil
}

// address never shows the address, which may hold a secret.
func address(setting, text, credentials string, schemes ...string) error {
	switch u, err := url.Parse(text); {
	case text == "":
	case err != nil || u.Host == "" || !slices.Contains(schemes, u.Scheme):
		return fmt.Errorf("%s must be an address that starts with %s://", setting, strings.Join(schemes, ":// or "))
	case u.User != nil:
		return fmt.Errorf("%s must not hold a user or password; set %s instead", setting, credentials)
	}
	return nil
}
