// Package digest derives the ids of documents, entities and facts from their content.
package digest

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strconv"

	"github.com/relata/relata/graph"
)

// Key is a 63-bit hash: an id as SQLite holds it. Keys and their printed forms sort alike.
type Key int64

// Of derives a key from its parts. It is never 0, which stands for none.
func Of(parts ...string) Key {
	buf := make([]byte, 0, 128)
	for _, part := range parts {
		buf = append(binary.AppendUvarint(buf, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(buf)
	return max(1, Key(binary.BigEndian.Uint64(sum[:])>>1))
}

// Document is a document's fixed-size key.
func Document(id graph.DocumentID) Key { return Of("document", string(id)) }

// String prints the key as an entity's or fact's id.
func (k Key) String() string {
	var b [8]byte
	binary.BigEndian.PutUint64(b[:], uint64(k))
	return hex.EncodeToString(b[:])
}

// Parse reads a printed id. Anything else gives 0.
func Parse[ID ~string](id ID) Key {
	n, err := strconv.ParseUint(string(id), 16, 63)
	if err != nil || len(id) != 16 {
		return 0
	}
	return Key(n)
}
