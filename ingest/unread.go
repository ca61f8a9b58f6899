package ingest

import "github.com/relata/relata/graph"

// index lets a version become current without waiting for a reader. Those of its chunks that were read keep their claims.
func (j *run) index(v *version) {
	for _, piece := range v.Pieces {
		j.batch.Unread = append(j.batch.Unread, piece.Chunk)
	}
	j.advance(v.src, v.size)
	v.open = 1
	j.arrive(v, true)
}

// owesSource reports whether this run has to read chunks of an unchanged file, which an earlier one only indexed.
func (c *corpus) owesSource(name string) (bool, error) {
	if !c.readsUnread {
		return false, nil
	}
	return c.Ledger.UnreadSource(name)
}

// owesDocument is owesSource for one document.
func (c *corpus) owesDocument(id graph.DocumentID) (bool, error) {
	if !c.readsUnread {
		return false, nil
	}
	return c.Ledger.UnreadDocument(id)
}
