package mirror_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store/mirror"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
	"github.com/relata/relata/internal/store/storetest"
)

func TestTheUsersOwnGraphIsLeftAlone(t *testing.T) {
	server := neo4jtest.Settings(t)
	const theirs = `CREATE (:Thing {name: 'Ilse'})-[:RUNS]->(:__Entity__ {id: 'Orlo', name: 'Orlo', terms: 'orlo'})
		-[:FROM_CHUNK]->(:Chunk {text: 'Orlo', terms: 'orlo'})-[:FROM_DOCUMENT]->(:Document {path: 'a.txt'})`
	neo4jtest.Run(t, server, theirs,
		`CREATE CONSTRAINT thing FOR (n:Thing) REQUIRE n.name IS UNIQUE`,
		`CREATE CONSTRAINT document FOR (n:Document) REQUIRE n.path IS UNIQUE`,
		`CREATE CONSTRAINT entity FOR (n:__Entity__) REQUIRE n.id IS UNIQUE`)
	before := neo4jtest.Run(t, server, `MATCH p = (:Thing)-[*3]->() RETURN p`)

	p := start(t, server)
	passages, err := p.store.Passages(t.Context(), "Orlo", 5)
	storetest.Must(t, err)
	storetest.Equal(t, "passages", len(passages), 1)
	storetest.Equal(t, "labels that no constraint guards", neo4jtest.Run(t, server,
		`MATCH (e:__Entity__)-[:RUNS]->() RETURN e.name, e:Thing`), [][]any{{"Ilse", false}})
	storetest.Must(t, p.Rebuild(t.Context()))
	storetest.Commit(t, p.ledger, ledger.Batch{Removed: []graph.DocumentID{"a.txt"}})
	p.settle()

	storetest.Equal(t, "their graph", neo4jtest.Run(t, server, `MATCH p = (:Thing)-[*3]->() RETURN p`), before)
	storetest.Equal(t, "their constraints", len(neo4jtest.Run(t, server,
		`SHOW CONSTRAINTS WHERE NOT name STARTS WITH 'relata_'`)), 3)
	neo4jtest.Run(t, server, `CREATE (:Chunk {text: 'Orlo'}), (:__Entity__ {name: 'Orlo'})`)
}

func TestASecondWorkspaceIsRefusedUntilItTakesOver(t *testing.T) {
	ctx, server := t.Context(), neo4jtest.Settings(t)
	first, second := start(t, server), connect(t, storetest.Ledger(t), server)
	second.say("b.txt", "Ana", "Tarn")
	_, behind := second.Behind(ctx)
	for _, err := range []error{second.Claim(ctx, false), second.Sync(ctx), second.Rebuild(ctx), behind} {
		if !errors.Is(err, mirror.ErrForeign) || !strings.Contains(err.Error(), "--take-over") {
			t.Errorf("got %v, want a refusal with the way out", err)
		}
	}
	first.settle()

	storetest.Must(t, second.Claim(ctx, true))
	second.settle()
	if err := first.Sync(ctx); !errors.Is(err, mirror.ErrForeign) {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestALabelPrefixKeepsTwoGraphsApart(t *testing.T) {
	server := neo4jtest.Settings(t)
	plain := start(t, server)
	server.LabelPrefix = "KG"
	prefixed := start(t, server)
	storetest.Equal(t, "labels", neo4jtest.Run(t, server, `MATCH (n) WHERE any(l IN labels(n) WHERE l STARTS WITH 'KG')
		UNWIND labels(n) AS label WITH DISTINCT label ORDER BY label RETURN collect(label)`), [][]any{{[]any{
		"KGChunk", "KGDocument", "KGRelataChunk", "KGRelataDocument", "KGRelataEntity", "KGRelataGraph", "KGThing",
		"KG__Entity__",
	}}})

	intruder := storetest.Claim("Ana", "runs", "Tarn")
	intruder.SubjectType = "KGRelataEntity"
	storetest.Commit(t, plain.ledger, storetest.Says("b.txt", intruder))
	plain.settle()
	prefixed.settle()
	storetest.Must(t, prefixed.Rebuild(t.Context()))
	plain.settle()
	found, err := prefixed.store.Search(t.Context(), "Ana Ilse", 5)
	storetest.Must(t, err)
	storetest.Equal(t, "entities found", len(found), 1)
}
