package neo4j

import (
	"context"
	"fmt"
	"slices"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

// The full-text indexes. Their text is split and folded by package names, so that both stores find the same things.
const (
	entityIndex = "entity_terms"
	chunkIndex  = "chunk_terms"
)

// Claim creates the constraints and indexes, and makes the graph the owner's unless it is another workspace's. With
// replace it does so even then, and marks the graph as unfilled.
func (s *Store) Claim(ctx context.Context, owner Owner, replace bool) error {
	if err := s.createIndexes(ctx); err != nil {
		return err
	}
	// The unique constraint lets one of two rivals win. This also shows, early, whether we may write.
	_, err := s.run(ctx, neo4j.AccessModeWrite, `MERGE (g:RelataGraph {relata_id: 'graph'})
		WITH g, g.workspace IS NULL OR $replace AS fresh WHERE fresh OR g.workspace = $workspace
		SET g.host = $host, g.folder = $folder, g.format = $format
		WITH g WHERE fresh
		SET g.workspace = $workspace, g.applied = $unfilled, g.begun = $unfilled`,
		params{
			"workspace": owner.Workspace, "host": owner.Host, "folder": owner.Folder,
			"replace": replace, "format": format, "unfilled": Unfilled,
		})
	return err
}

func (s *Store) createIndexes(ctx context.Context) error {
	wanted := map[string]string{
		s.index(entityIndex): fullText(`(n:RelataEntity) ON EACH [n.terms]`),
		s.index(chunkIndex):  fullText(`(n:RelataChunk) ON EACH [n.terms, n.cited_facts]`),
	}
	for _, label := range ownLabels {
		wanted[s.index(label)] = `CREATE CONSTRAINT %s IF NOT EXISTS FOR (n:` + label +
			`) REQUIRE n.relata_id IS UNIQUE`
	}
	rows, err := s.read(ctx, `SHOW INDEXES YIELD name`, nil)
	for _, row := range rows {
		delete(wanted, as[string](row[0]))
	}
	if err != nil || len(wanted) == 0 {
		return err
	}
	err = retry(ctx, func() error {
		tx := transaction{store: s}
		defer tx.close(ctx)
		for name, statement := range wanted {
			if _, err := tx.run(ctx, fmt.Sprintf(statement, quote(name)), nil); err != nil {
				return err
			}
		}
		return tx.commit(ctx)
	})
	if err != nil {
		return s.explain(err)
	}
	for name := range wanted {
		if _, err := s.read(ctx, `CALL db.awaitIndex($name, 3600)`, params{"name": name}); err != nil {
			return err
		}
	}
	return nil
}

func fullText(on string) string {
	return `CREATE FULLTEXT INDEX %s IF NOT EXISTS FOR ` + on + ` OPTIONS {indexConfig: ` +
		"{`fulltext.analyzer`: 'whitespace', `fulltext.eventually_consistent`: false}}"
}

// written lists the properties of nodes that may carry a label of the user's.
var written = []string{
	"name", "type", "aliases", "alias_reasons", "match_labels", "match_keys", "terms", "path", "metadata",
	"text", "index", "start", "end", "page", "document", "document_id", "cited_facts", "cited_spans", "cited_marks",
}

// guardedLabels returns the labels on which a constraint of the user's could refuse our nodes, or refuse theirs because
// of ours. Our nodes go without those labels.
func (s *Store) guardedLabels(ctx context.Context) (map[string]bool, error) {
	rows, err := s.read(ctx, `SHOW CONSTRAINTS YIELD entityType, type, labelsOrTypes, properties
		WHERE entityType = 'NODE' RETURN labelsOrTypes[0], type CONTAINS 'UNIQUENESS', properties`, nil)
	guarded := map[string]bool{}
	for _, row := range rows {
		// Uniqueness binds only the nodes that have all of its properties.
		unwritten := slices.ContainsFunc(as[[]any](row[2]), func(p any) bool {
			return !slices.Contains(written, as[string](p))
		})
		if !as[bool](row[1]) || !unwritten {
			guarded[as[string](row[0])] = true
		}
	}
	return guarded, err
}
