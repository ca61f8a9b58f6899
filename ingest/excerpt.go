package ingest

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest/internal/chunk"
	"github.com/relata/relata/ingest/internal/read"
	"github.com/relata/relata/ingest/internal/scan"
)

// Chunks cuts plain text as a run cuts a row of a file.
func Chunks(text string, size int) (chunks []graph.Chunk) {
	for _, piece := range chunk.Split(text, chunk.Layout{}, size) {
		chunks = append(chunks, graph.Chunk{Text: text[piece.Start:piece.End]})
	}
	return chunks
}

// Excerpts draws up to n chunks fairly from the files, folders and URLs, as samples without triples. It returns the
// errors of the files that it had to pass over, too.
func Excerpts(ctx context.Context, c config.Config, paths []string, n int) (
	_ []graph.Sample, skipped []error, err error,
) {
	if slices.Contains(paths, stdinPath) {
		return nil, nil, errors.New("passages cannot be drawn from standard input; save it to a file")
	}
	locations, err := locate(paths)
	walk := scanOptions(c)
	if err = errors.Join(err, walk.Check()); err != nil {
		return nil, nil, err
	}
	reader, err := (&Runner{Config: c}).newReader(nil)
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, reader.Close()) }()
	var drawn []graph.Sample // those with the least ids, which are hashes
	draw := func(name string, items iter.Seq2[read.Item, error]) {
		for item, err := range items {
			if errors.Is(err, read.ErrNoText) {
				continue // a logo or a photograph
			}
			if err != nil {
				skipped = append(skipped, fmt.Errorf("%s: %w", name, err))
				continue
			}
			for _, piece := range chunk.Split(item.Document.Text, item.Layout, c.Corpus.ChunkSize) {
				text := strings.TrimSpace(item.Document.Text[piece.Start:piece.End])
				id := string(graph.Chunk{Text: text}.ID())[:12]
				i, met := slices.BinarySearchFunc(drawn, id,
					func(s graph.Sample, id string) int { return strings.Compare(s.ID, id) })
				if !met && i < n {
					drawn = slices.Insert(drawn[:min(len(drawn), n-1)], i, graph.Sample{ID: id, Text: strings.Clone(text)})
				}
			}
		}
	}
	for _, l := range locations {
		for file := range scan.Walk(l.path, walk) {
			switch {
			case ctx.Err() != nil:
				return nil, nil, ctx.Err()
			case file.Err != nil:
				skipped = append(skipped, file.Err)
			case !l.folder || reader.Supported(file.Path):
				draw(file.Path, reader.File(ctx, file.Path))
			}
		}
	}
	for _, path := range paths {
		if isURL(path) {
			draw(withoutUser(path), reader.URL(ctx, path))
		}
	}
	return drawn, skipped, ctx.Err()
}
