package mirror

import "context"

// SyncVectors copies the ledger's vectors, if it has any, to the chunks in Neo4j that lack them. It looks at every
// chunk, so Sync leaves it to the end of a run.
func (m *Mirror) SyncVectors(ctx context.Context) error {
	embedding, err := m.ledger.Embedding(ctx)
	if err != nil || embedding.Size == 0 {
		return err
	}
	return m.store.PutVectors(ctx, embedding, m.ledger.Vectors)
}
