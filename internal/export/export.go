// Package export streams a graph in the formats that other tools read. Equal graphs give equal bytes.
package export

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
)

const entityPage = 5000

// Format is one way to write a graph.
type Format struct {
	Name  string
	begin func(*output) encoder
}

// Formats lists every format, the usual one first.
var Formats = []Format{
	{"jsonl", beginJSONL}, {"csv", beginCSV}, {"graphml", beginGraphML},
	{"turtle", beginTurtle}, {"cypher", beginCypher},
}

// encoder writes one format. Its output keeps the first error.
type encoder interface {
	fact(graph.Fact)
	end()
}

// nodeEncoder is an encoder that lists entities too. It gets each one once, before any of its facts.
type nodeEncoder interface {
	entity(graph.Entity)
}

// Write streams the graph to w: entities in order of id, then facts in the order of store.Facts.
func (format Format) Write(ctx context.Context, w io.Writer, r store.Reader, stances ...graph.Stance) error {
	out := &output{w: bufio.NewWriterSize(w, 64<<10)}
	e := format.begin(out)
	declare := func(graph.Entity) {}
	if nodes, ok := e.(nodeEncoder); ok {
		declare = once(nodes.entity)
		for after := graph.EntityID(""); out.err == nil; {
			page, err := r.List(ctx, "", after, entityPage)
			if err != nil {
				return err
			}
			for _, entity := range page {
				declare(entity)
				after = entity.ID
			}
			if len(page) < entityPage {
				break
			}
		}
	}
	for f, err := range store.Facts(ctx, r, stances...) {
		if err != nil {
			return err
		}
		// A write during the export may bring entities that the list lacked.
		declare(graph.Entity{ID: f.SubjectID, Name: f.Subject, Type: f.SubjectType})
		if f.Value == nil {
			declare(graph.Entity{ID: f.ObjectID, Name: f.Object, Type: f.ObjectType})
		}
		if e.fact(f); out.err != nil {
			return out.err
		}
	}
	if e.end(); out.err != nil {
		return out.err
	}
	return out.w.Flush()
}

// once skips the entities that it has met. Nearly all come first in order of id, and a list holds those most cheaply.
func once(write func(graph.Entity)) func(graph.Entity) {
	var ascending []digest.Key
	others := map[digest.Key]bool{}
	return func(e graph.Entity) {
		key := digest.Parse(e.ID)
		switch i, listed := slices.BinarySearch(ascending, key); {
		case listed || others[key]:
			return
		case i == len(ascending):
			ascending = append(ascending, key)
		default:
			others[key] = true
		}
		write(e)
	}
}

// output keeps its first error, so that encoders need not check each write.
type output struct {
	w   *bufio.Writer
	err error
}

func (o *output) print(parts ...string) {
	for _, part := range parts {
		if o.err == nil {
			_, o.err = o.w.WriteString(part)
		}
	}
}

// json encodes v on one line.
func (o *output) json(v any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); o.err == nil {
		o.err = err
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// jsonList is empty for an empty list.
func jsonList[T any](o *output, list []T) string {
	if len(list) == 0 {
		return ""
	}
	return o.json(list)
}

type jsonl struct{ out *output }

func beginJSONL(out *output) encoder { return jsonl{out} }

func (e jsonl) fact(f graph.Fact) {
	f.Occurrences = store.Occurrences(f)
	e.out.print(e.out.json(f), "\n")
}

func (jsonl) end() {}

// several returns a fact's occurrences if its qualifiers and evidence alone do not give them.
func several(f graph.Fact) []graph.Occurrence {
	if len(f.Occurrences) < 2 {
		return nil
	}
	return f.Occurrences
}

// period returns a fact's earliest start and latest end, where they are clear dates.
func period(f graph.Fact) (from, until string) {
	for _, q := range f.Qualifiers {
		switch date := q.Value.Date; {
		case date == "":
		case q.Name == graph.From && (from == "" || date < from):
			from = date
		case q.Name == graph.Until && date > until:
			until = date
		}
	}
	return from, until
}

// decimal has no exponent, which not every format allows. It is empty for no number.
func decimal(n *float64) string {
	if n == nil {
		return ""
	}
	return strconv.FormatFloat(*n, 'f', -1, 64)
}

// confidence is empty for none.
func confidence(c float64) string {
	if c == 0 {
		return ""
	}
	return decimal(&c)
}

func aliasNames(e graph.Entity) []string {
	return each(e.Aliases, func(a graph.Alias) string { return a.Name })
}

func each[T, R any](list []T, f func(T) R) []R {
	all := make([]R, len(list))
	for i, item := range list {
		all[i] = f(item)
	}
	return all
}
