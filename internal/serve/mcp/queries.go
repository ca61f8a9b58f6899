package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

const maxReadBytes = 6000

func (t tools) addQueries(server *sdk.Server) {
	sources := number(1, 1, 5)
	add(server, tool{
		name: "search", title: "Search the graph and the documents",
		description: "Find entities by the words in their names, each with its best facts and their quotes, and " +
			"the passages that match best or that a shared name leads on to, each with why it was found. A whole " +
			"question works well. Use it when you do not know an entity's exact name, or " +
			"need the documents' own words.",
		rules: map[string]rule{"limit": number(1, 5, 25)},
	}, t.search)
	add(server, tool{
		name: "entity", title: "Look up an entity",
		description: "Give an entity's type, aliases and facts in both directions, those with most sources first, " +
			"each with its quotes. Namesakes are all returned. total_facts counts every fact; to filter or count " +
			"a long list, use run.",
		rules: map[string]rule{"limit": number(1, 25, 100), "sources": sources},
	}, t.entity)
	add(server, tool{
		name: "path", title: "Connect two entities",
		description: "Find the shortest chains of facts between two entities, with quotes for every link. A fact may " +
			"point either way along a chain. An empty list means that none was found within the hops.",
		rules: map[string]rule{"limit": number(1, 3, 10), "hops": number(1, 6, 10), "sources": sources},
	}, t.path)
	add(server, tool{
		name: "read", title: "Read around a quote",
		description: "Read a part of a document's stored text, to see a quote in its context. It takes the document " +
			"and byte offsets that evidence gives, never a file or a URL. size is the length of the whole text.",
		rules: map[string]rule{"length": number(1, 2000, maxReadBytes)},
	}, t.read)
}

type searchInput struct {
	Text  string   `json:"text" jsonschema:"plain words; there is no query syntax"`
	Limit int      `json:"limit,omitempty" jsonschema:"the most entities, and the most passages"`
	In    []string `json:"in,omitempty" jsonschema:"use only these documents: ids, folders or globs"`
}

type searchResult struct {
	relata.Hits
	omissions
}

func (t tools) search(ctx context.Context, in searchInput) (searchResult, error) {
	if strings.TrimSpace(in.Text) == "" {
		return searchResult{}, errors.New("the text is empty; give some words to search for")
	}
	hits, err := t.workspace.In(in.In...).Search(ctx, in.Text, relata.QueryOptions{Limit: in.Limit, Sources: 1})
	if err != nil {
		return searchResult{}, err
	}
	return fit(func(c *cutter) searchResult {
		shown := relata.Hits{Entities: c.profiles(hits.Entities), Passages: cut(c, "passages", hits.Passages)}
		for i, p := range shown.Passages {
			shown.Passages[i].Text = c.text(fmt.Sprint("passage ", i+1), p.Text)
		}
		return searchResult{shown, c.omissions()}
	})
}

type entityInput struct {
	Name    string `json:"name" jsonschema:"a name, an alias or an entity's id; case does not matter"`
	Limit   int    `json:"limit,omitempty" jsonschema:"the most facts"`
	Sources int    `json:"sources,omitempty" jsonschema:"the most documents to quote for each fact"`
}

type entityResult struct {
	Entities []relata.Profile `json:"entities"`
	omissions
}

func (t tools) entity(ctx context.Context, in entityInput) (entityResult, error) {
	found, err := t.workspace.Entity(ctx, in.Name, relata.QueryOptions{Limit: in.Limit, Sources: in.Sources})
	if err != nil {
		return entityResult{}, err
	}
	return fit(func(c *cutter) entityResult { return entityResult{c.profiles(found), c.omissions()} })
}

type pathInput struct {
	From    string `json:"from" jsonschema:"a name, an alias or an entity's id"`
	To      string `json:"to" jsonschema:"a name, an alias or an entity's id"`
	Limit   int    `json:"limit,omitempty" jsonschema:"the most paths"`
	Hops    int    `json:"hops,omitempty" jsonschema:"the most facts in a path"`
	Sources int    `json:"sources,omitempty" jsonschema:"the most documents to quote for each fact"`
}

type pathResult struct {
	Paths [][]graph.Fact `json:"paths"`
	Cut   bool           `json:"cut" jsonschema:"the search met a limit, so there may be other or shorter paths"`
	omissions
}

func (t tools) path(ctx context.Context, in pathInput) (pathResult, error) {
	options := relata.QueryOptions{Limit: in.Limit, Hops: in.Hops, Sources: in.Sources}
	found, err := t.workspace.Path(ctx, in.From, in.To, options)
	if err != nil {
		return pathResult{}, err
	}
	return fit(func(c *cutter) pathResult {
		paths := cut(c, "paths", found.Paths)
		for i, path := range paths {
			paths[i] = c.quotes(path)
		}
		return pathResult{paths, found.Cut, c.omissions()}
	})
}

type readInput struct {
	Document graph.DocumentID `json:"document" jsonschema:"a document's id, exactly as evidence gives it"`
	Start    int              `json:"start,omitempty" jsonschema:"the byte offset to begin at"`
	Length   int              `json:"length,omitempty" jsonschema:"the most bytes"`
}

func (t tools) read(ctx context.Context, in readInput) (relata.Excerpt, error) {
	return t.workspace.Excerpt(ctx, in.Document, graph.Span{Start: in.Start, End: in.Start + in.Length})
}
