package config

import (
	"cmp"
	"net/url"
	"os"
	"strings"
)

// variable drops the stray spaces and carriage returns that come with pasted values and files saved on Windows.
func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

func (c *Config) readEnvironment() {
	c.Workspace = cmp.Or(variable("RELATA_WORKSPACE"), c.Workspace)
	c.Geo.Gazetteer = cmp.Or(variable("RELATA_GAZETTEER"), c.Geo.Gazetteer)
	c.Neo4j.URI = cmp.Or(variable("NEO4J_URI"), c.Neo4j.URI)
	c.Neo4j.Username = cmp.Or(variable("NEO4J_USERNAME"), c.Neo4j.Username)
	c.Neo4j.Password = strings.TrimRight(os.Getenv("NEO4J_PASSWORD"), "\r\n")
	c.Neo4j.Database = cmp.Or(variable("NEO4J_DATABASE"), c.Neo4j.Database)

	m := &c.Model
	m.Name = cmp.Or(variable("RELATA_MODEL"), m.Name)
	m.Embedding = cmp.Or(variable("RELATA_EMBEDDING_MODEL"), m.Embedding)
	m.BaseURL = cmp.Or(variable("OPENAI_BASE_URL"), m.BaseURL)
	m.APIKey = variable("OPENAI_API_KEY")

	// Azure's variables are often set for other tools. They must not divert a run that names another server, and
	// their key must not be sent to one.
	endpoint := variable("AZURE_OPENAI_ENDPOINT")
	if variable("OPENAI_BASE_URL") == "" && endpoint != "" && (m.BaseURL == "" || m.onAzure()) {
		m.BaseURL, m.Azure = endpoint, true
	}
	if m.onAzure() {
		m.APIKey = cmp.Or(variable("AZURE_OPENAI_API_KEY"), m.APIKey)
		m.APIVersion = cmp.Or(variable("AZURE_OPENAI_API_VERSION"), variable("OPENAI_API_VERSION"), m.APIVersion)
	}
}

func (m Model) onAzure() bool {
	u, err := url.Parse(m.BaseURL)
	if err != nil || u.Host == "" {
		return false
	}
	host := strings.ToLower(u.Hostname())
	return m.Azure || strings.HasSuffix(host, ".azure.com") || strings.HasSuffix(host, ".azure.us") ||
		strings.HasSuffix(host, ".azure.cn")
}
