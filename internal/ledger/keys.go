package ledger

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store/sqlite"
)

type set[T comparable] map[T]struct{}

func (s set[T]) add(members ...T) {
	for _, member := range members {
		s[member] = struct{}{}
	}
}

func (s set[T]) has(member T) bool {
	_, ok := s[member]
	return ok
}

// list makes one argument, for json_each, of any number of ids or keys.
func list[T ~int64](numbers []T) string { return sqlite.List(numbers) }

func sortedKeys[M ~map[K]V, K cmp.Ordered, V any](m M) []K { return slices.Sorted(maps.Keys(m)) }

func stemKey(stem string) digest.Key { return digest.Of("stem", stem) }

func pack(keys []digest.Key) []byte {
	packed := make([]byte, 0, 8*len(keys))
	for _, key := range keys {
		packed = binary.BigEndian.AppendUint64(packed, uint64(key))
	}
	return packed
}

func unpack(packed []byte) []digest.Key {
	keys := make([]digest.Key, 0, len(packed)/8)
	for key := range slices.Chunk(packed, 8) {
		keys = append(keys, digest.Key(binary.BigEndian.Uint64(key)))
	}
	return keys
}

// without returns the members of a that b lacks.
func without[T comparable](a, b []T) []T {
	if len(b) == 0 {
		return a
	}
	other := make(map[T]bool, len(b))
	for _, member := range b {
		other[member] = true
	}
	return slices.DeleteFunc(slices.Clone(a), func(member T) bool { return other[member] })
}
