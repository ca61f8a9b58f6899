package ledger

import (
	"bytes"
	"compress/flate"
	"database/sql"
	"encoding/json"
	"io"
	"sync"
)

// A compressor's tables are large, so it is kept.
var (
	deflaters = sync.Pool{New: func() any {
		w, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
		return w
	}}
	inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}
)

// deflate packs JSON. Readings repeat their keys and names, and shrink to about a seventh.
func deflate(encoded []byte) []byte {
	var packed bytes.Buffer
	w := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(w)
	w.Reset(&packed)
	_, _ = w.Write(encoded) // a buffer takes any write
	_ = w.Close()
	return packed.Bytes()
}

func inflate(packed []byte) ([]byte, error) {
	r := inflaters.Get().(io.Reader)
	defer inflaters.Put(r)
	if err := r.(flate.Resetter).Reset(bytes.NewReader(packed), nil); err != nil {
		return nil, err
	}
	encoded := bytes.NewBuffer(make([]byte, 0, 8*len(packed)))
	_, err := encoded.ReadFrom(r)
	return encoded.Bytes(), err
}

// unpackJSON decodes a packed column, of which NULL is the zero value.
func unpackJSON[T any](packed []byte) (value T, err error) {
	if packed == nil {
		return value, nil
	}
	encoded, err := inflate(packed)
	if err == nil {
		err = json.Unmarshal(encoded, &value)
	}
	return value, err
}

// unpacked scans a packed column into a variable.
func unpacked[T any](into *T) sql.Scanner { return packedColumn[T]{into} }

type packedColumn[T any] struct{ into *T }

func (c packedColumn[T]) Scan(source any) (err error) {
	packed, _ := source.([]byte)
	*c.into, err = unpackJSON[T](packed)
	return err
}
