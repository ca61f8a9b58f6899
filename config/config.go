// Package config holds Relata's settings and reads them from relata.yaml and the environment.
package config

import (
	"net/http"
	"time"
)

// Config is everything that a workspace can be told. A zero field means the default or, for Store, Schema, Samples
// and Guidelines, what the workspace was last given.
type Config struct {
	// Workspace is the folder that holds the ledger.
	Workspace string `yaml:"workspace"`
	// Store is SQLite or Neo4j.
	Store string `yaml:"store"`
	// Schema, Samples and Guidelines are paths; Guidelines may be a folder. None makes the workspace forget one.
	Schema     string `yaml:"schema"`
	Samples    string `yaml:"samples"`
	Guidelines string `yaml:"guidelines"`

	Corpus  Corpus  `yaml:"corpus"`
	Extract Extract `yaml:"extract"`
	Model   Model   `yaml:"model"`
	Neo4j   Server  `yaml:"neo4j"`

	// Converters read files of chosen extensions with the user's own programs.
	Converters []Converter `yaml:"converters"`

	Geo       Geo       `yaml:"geo"`
	WebSearch WebSearch `yaml:"web_search"`
}

// Values of Config.Store, and the path that stands for no file.
const (
	SQLite = "sqlite"
	Neo4j  = "neo4j"
	None   = "none"
)

// Corpus says which files are read, and how.
type Corpus struct {
	// Include and Exclude are glob patterns; ** crosses folders.
	Include []string `yaml:"include"`
	Exclude []string `yaml:"exclude"`
	// Encoding is that of text files which are not UTF-8 and have no byte order mark.
	Encoding string `yaml:"encoding"`
	// OCRLanguage is Tesseract's name for the language of scans, such as deu or eng+fra. The default is eng.
	OCRLanguage string `yaml:"ocr_language"`
	// TextFields and IDField name the fields of a row that hold its text and its id.
	TextFields []string `yaml:"text_fields"`
	IDField    string   `yaml:"id_field"`
	// ChunkSize is the most bytes in a chunk.
	ChunkSize int `yaml:"chunk_size"`
}

// Converter runs a program, without a shell, that turns a file into a format that Relata reads.
type Converter struct {
	Extensions []string `yaml:"extensions"`
	// Command is a program and its arguments, in which {file} stands for the file and {dir} for a folder to write the
	// result into. Without them it gets the file as standard input, and prints the result.
	Command []string `yaml:"command"`
	// Output is the extension of the result's format. The default is md.
	Output string `yaml:"output"`
	// Timeout limits each run. The default is ten minutes.
	Timeout time.Duration `yaml:"timeout"`
}

// Extract says how chunks are read.
type Extract struct {
	// Reader is agent, which asks the model; patterns, which learns from the samples; or the folder of a trained reader,
	// for which see package ort. Empty means the one that the workspace last used, or else agent.
	Reader   string `yaml:"reader"`
	Strategy string `yaml:"strategy"`
	// MinConfidence keeps claims that have a lower confidence out of the graph, unless a person accepted them, and such
	// facts out of listings and exports. Nil means the one that the workspace last had.
	MinConfidence *float64 `yaml:"min_confidence"`
	// Escalate is the most of a local reader's chunks, from 0 to 1, that the agent reads again: those that the reader
	// doubts most. Nil means the share that the workspace last had.
	Escalate *float64 `yaml:"escalate"`
	// Shortlist says when the model may only choose among triples that fit the samples' patterns: always, never, or
	// auto, which is for a model whose name says that it is very small.
	Shortlist string `yaml:"shortlist"`
	// ProfileFacts adds a few of their facts to the known entities in a first prompt.
	ProfileFacts bool `yaml:"profile_facts"`
	// Encyclopedia is the address of a MediaWiki API for the react strategy to search.
	Encyclopedia string `yaml:"encyclopedia"`
	// Concurrency is the most chunks being read at once.
	Concurrency int `yaml:"concurrency"`
	// SkipNearMatches keeps the model from being asked whether similar names are one entity.
	SkipNearMatches bool `yaml:"skip_near_matches"`
}

// Model says how to reach an OpenAI-compatible server.
type Model struct {
	BaseURL string `yaml:"base_url"`
	// Name is the model, or the deployment on Azure.
	Name string `yaml:"name"`
	// Embedding, if set, is the model that finds texts by meaning: one on the same server, or with no server, local for
	// MiniLM and local:FOLDER for another. For those, see package ort.
	Embedding string `yaml:"embedding"`
	// Tiny says when questions get the help for tiny models: always, never, or auto, which is for a model whose name
	// gives a size under 2B.
	Tiny string `yaml:"tiny"`
	// APIKey is a secret, so no file can set it.
	APIKey string `yaml:"-" json:"-"`
	// TokenCommand is a program and its arguments. It prints a fresh bearer token, to use instead of APIKey.
	TokenCommand []string `yaml:"token_command"`
	// Azure selects Azure's dialect for a host that is not recognisably Azure's.
	Azure      bool   `yaml:"azure"`
	APIVersion string `yaml:"api_version"`

	Temperature float64 `yaml:"temperature"`
	// MaxReplyTokens caps each reply.
	MaxReplyTokens int `yaml:"max_reply_tokens"`
	// Timeout limits each request.
	Timeout time.Duration `yaml:"timeout"`
	// Attempts is how often a request is sent before it counts as failed.
	Attempts          int `yaml:"attempts"`
	RequestsPerMinute int `yaml:"requests_per_minute"`
	TokensPerMinute   int `yaml:"tokens_per_minute"`
	// Extra is added to the body of every request.
	Extra  map[string]any `yaml:"extra"`
	Prices Prices         `yaml:"prices"`

	// HTTPClient, if set, makes the requests.
	HTTPClient *http.Client `yaml:"-" json:"-"`
}

// Prices are per million tokens, in any one currency.
type Prices struct {
	Input  float64 `yaml:"input"`
	Output float64 `yaml:"output"`
	// Cached is the price of cached input; 0 means that of Input.
	Cached float64 `yaml:"cached"`
}

// Server says how to reach Neo4j.
type Server struct {
	URI      string `yaml:"uri"`
	Username string `yaml:"username"`
	// Password is a secret, so no file can set it.
	Password string `yaml:"-" json:"-"`
	Database string `yaml:"database"`
	// LabelPrefix goes before every label that Relata writes.
	LabelPrefix string `yaml:"label_prefix"`
	// Known lists the user's own nodes to consult. They are only read.
	Known []KnownNodes `yaml:"known"`
}

// KnownNodes describes one label of nodes that were in Neo4j before Relata.
type KnownNodes struct {
	Label string `yaml:"label"`
	// Name is the property that holds a node's name or list of names, and Key the one that identifies it.
	Name string `yaml:"name"`
	Key  string `yaml:"key"`
	// Type is the nodes' entity type; empty means Label.
	Type string `yaml:"type"`
}
