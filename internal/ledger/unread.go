package ledger

import (
	"context"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
)

// unreadFingerprint marks a row of readings that only holds the place of one: the chunk is indexed, and no reader has
// seen it. It is never stale, and the chunk's first reading replaces it.
const unreadFingerprint = "unread"

const isUnread = "fingerprint = '" + unreadFingerprint + "'"

// leaveUnread lets those of the chunks that have no reading stand without one.
func (t *tx) leaveUnread(chunks []graph.ChunkID) {
	for _, id := range chunks {
		t.exec("INSERT OR IGNORE INTO readings (chunk, fingerprint, guidance, refusal, reading) VALUES (?, ?, '', '', ?)",
			id, unreadFingerprint, noClaims)
	}
}

var noClaims = deflate([]byte("{}"))

// countUnread counts the placements whose chunks are only indexed.
func (t *tx) countUnread() (n int) {
	t.query("SELECT count(*) FROM readings r CROSS JOIN placements p ON p.chunk = r.chunk WHERE " + isUnread).one(&n)
	return n
}

// Unread counts the chunks of current documents that are indexed but not read.
func (l *Ledger) Unread(ctx context.Context) (n int, err error) {
	err = l.read(ctx, func(t *tx) { n = t.countUnread() })
	return n, err
}

// UnreadChunks lists the chunks that Unread counts.
func (l *Ledger) UnreadChunks(ctx context.Context) (chunks []graph.ChunkID, err error) {
	err = l.read(ctx, func(t *tx) {
		chunks = column[graph.ChunkID](t.query("SELECT chunk FROM readings r WHERE " + isUnread +
			" AND EXISTS (SELECT 1 FROM placements p WHERE p.chunk = r.chunk)"))
	})
	return chunks, err
}

// UnreadSource reports whether a file has a chunk that is indexed but not read.
func (l *Ledger) UnreadSource(source string) (bool, error) { return l.hasUnread("source", source) }

// UnreadDocument reports whether a document has a chunk that is indexed but not read.
func (l *Ledger) UnreadDocument(id graph.DocumentID) (bool, error) {
	return l.hasUnread("key", digest.Document(id))
}

func (l *Ledger) hasUnread(column string, value any) (unread bool, err error) {
	err = l.look(func(t *tx) {
		t.query(`SELECT EXISTS (SELECT 1 FROM documents d CROSS JOIN placements p ON p.document = d.id
			CROSS JOIN readings r ON r.chunk = p.chunk WHERE d.`+column+` = ? AND +`+isUnread+`)`, value).one(&unread)
	})
	return unread, err
}
