package resolve

import (
	"encoding/binary"
	"errors"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
)

// Names is all the names of one stem. They are the most numerous rows that a run rewrites, and as JSON would take three
// times the space.
//
// The stored form is the stem, and then for each name its key, family, scope, entity and number of spellings, with each
// spelling's text, type, local kind, flags and documents. Numbers are varints, and a string follows its length. A key is
// stored as the length of what it shares with the stem, and its rest.
type Names []*Name

const literalFlag, rejectedFlag = 1, 2

// Encode returns nil for no names.
func (all Names) Encode() (encoded []byte) {
	number := func(n uint64) { encoded = binary.AppendUvarint(encoded, n) }
	text := func(s string) {
		number(uint64(len(s)))
		encoded = append(encoded, s...)
	}
	for i, n := range all {
		if i == 0 {
			text(n.Stem)
		}
		rest := strings.TrimPrefix(n.Key, n.Stem)
		number(uint64(len(n.Key) - len(rest)))
		text(rest)
		text(n.Family)
		text(string(n.Scope))
		number(uint64(n.Entity))
		number(uint64(len(n.Spellings)))
		for _, t := range n.Spellings {
			text(t.Text)
			text(t.Type)
			text(t.Local)
			var flags uint64
			if t.Literal {
				flags |= literalFlag
			}
			if t.Rejected {
				flags |= rejectedFlag
			}
			number(flags)
			number(uint64(t.Documents))
		}
	}
	return encoded
}

// Scan implements sql.Scanner. It leaves the names that it held before as they are.
func (all *Names) Scan(source any) error {
	encoded, _ := source.([]byte)
	d := decoder{rest: encoded}
	*all = nil
	for stem := d.text(); len(d.rest) > 0; {
		n := &Name{}
		n.Stem, n.Key = stem, stem[:min(d.number(), uint64(len(stem)))]+d.text()
		n.Family, n.Scope, n.Entity = d.text(), graph.DocumentID(d.text()), digest.Key(d.number())
		n.Spellings = make([]Tally, d.length())
		for i := range n.Spellings {
			t := &n.Spellings[i]
			t.Text, t.Type, t.Local = d.text(), d.text(), d.text()
			flags := d.number()
			t.Literal, t.Rejected, t.Documents = flags&literalFlag != 0, flags&rejectedFlag != 0, int(d.number())
		}
		*all = append(*all, n)
	}
	if d.damaged || len(*all) == 0 {
		return errors.New("a name's record is damaged; run `relata rebuild`")
	}
	return nil
}

// decoder gives zeros once it has met damage.
type decoder struct {
	rest    []byte
	damaged bool
}

func (d *decoder) number() uint64 {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 {
		d.rest, d.damaged = nil, true
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

// length reads a count of bytes, or of larger things, that are still to come.
func (d *decoder) length() int {
	n := d.number()
	if n > uint64(len(d.rest)) {
		d.rest, d.damaged = nil, true
		return 0
	}
	return int(n)
}

func (d *decoder) text() string {
	n := d.length()
	text := string(d.rest[:n])
	d.rest = d.rest[n:]
	return text
}
