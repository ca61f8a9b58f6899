package llm

import (
	"encoding/json"
	"fmt"
	"sync"
)

// schemaCache holds recent schemas, so that each is parsed once. A run has a few, unless each chunk brings its own.
type schemaCache struct {
	mu     sync.Mutex
	recent map[string]*schema
}

const recentSchemas = 64

// schema is a caller's JSON Schema in each form that it may be sent in.
type schema struct {
	written, portable, loose func() constraint

	// What the server has made of it. The mutex of adapting guards these.
	format format // the strongest that is worth trying
	proven bool   // a reply has come in it
}

// constraint is a request's response_format.
type constraint struct {
	responseFormat json.RawMessage
	nulls          bool // optional properties have been made nullable
}

func (s *schemaCache) of(text json.RawMessage) *schema {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.recent[string(text)]; known != nil {
		return known
	}
	if s.recent == nil || len(s.recent) == recentSchemas {
		s.recent = map[string]*schema{}
	}
	simpler := sync.OnceValues(func() (json.RawMessage, bool) { return portable(text) })
	simplerIn := func(strict bool) func() constraint {
		return sync.OnceValue(func() constraint {
			text, nulls := simpler()
			return constraint{schemaFormat(text, strict && fitsStrictMode(text)), nulls}
		})
	}
	added := &schema{
		written:  sync.OnceValue(func() constraint { return constraint{schemaFormat(text, fitsStrictMode(text)), false} }),
		portable: simplerIn(true),
		loose:    simplerIn(false),
	}
	s.recent[string(text)] = added
	return added
}

func (s *schema) in(f format) constraint {
	switch f {
	case formatWritten:
		return s.written()
	case formatPortable:
		return s.portable()
	case formatLoose:
		return s.loose()
	case formatObject:
		return constraint{responseFormat: json.RawMessage(`{"type":"json_object"}`)}
	}
	return constraint{}
}

func schemaFormat(schema []byte, strict bool) json.RawMessage {
	return fmt.Appendf(nil, `{"type":"json_schema","json_schema":{"name":"reply","schema":%s,"strict":%t}}`,
		schema, strict)
}
