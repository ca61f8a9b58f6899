package sqlite

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/relata/relata/internal/store"
)

// Citation is a span of one placement's text.
type Citation struct {
	Placement        int64
	Start, End, Page int
	// Claimant is the placement that made the claim, which for a heading or a definition is another.
	Claimant int64
	Tag      store.Tag
	Naming   bool
}

// Citations is a support's evidence. It is stored as six varints a citation: placement, start, length, page, the
// claimant's distance from the placement, and its store.Mark.
type Citations []Citation

// Encode sorts the citations and drops repeats, so that equal evidence gives equal bytes.
func (list Citations) Encode() []byte {
	slices.SortFunc(list, func(a, b Citation) int {
		return cmp.Or(cmp.Compare(a.Placement, b.Placement), a.Start-b.Start, a.End-b.End,
			cmp.Compare(a.Claimant, b.Claimant), cmp.Compare(store.Mark(a.Tag, a.Naming), store.Mark(b.Tag, b.Naming)))
	})
	encoded := make([]byte, 0, 10*len(list))
	for _, c := range slices.Compact(list) {
		for _, n := range [...]int64{
			c.Placement, int64(c.Start), int64(c.End - c.Start), int64(c.Page), c.Claimant - c.Placement,
			store.Mark(c.Tag, c.Naming),
		} {
			encoded = binary.AppendVarint(encoded, n)
		}
	}
	return encoded
}

// Scan implements sql.Scanner.
func (list *Citations) Scan(src any) error {
	*list = (*list)[:0]
	for encoded, _ := src.([]byte); len(encoded) > 0; {
		var n [6]int64
		for i := range n {
			var size int
			if n[i], size = binary.Varint(encoded); size <= 0 {
				return errors.New("a fact's evidence is damaged; run `relata rebuild`")
			}
			encoded = encoded[size:]
		}
		tag, naming := store.Unmark(n[5])
		*list = append(*list, Citation{n[0], int(n[1]), int(n[1] + n[2]), int(n[3]), n[0] + n[4], tag, naming})
	}
	return nil
}
