package store

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
)

// MetadataFunc is Reader.Metadata.
type MetadataFunc func(context.Context, []graph.DocumentID) (map[graph.DocumentID]map[string]string, error)

// MarkOCR marks the facts' evidence that starts on a page which its document lists as recognised.
func MarkOCR(ctx context.Context, metadata MetadataFunc, facts []graph.Fact) error {
	var paged []*graph.Evidence
	add := func(evidence []graph.Evidence) {
		for i := range evidence {
			if evidence[i].Page > 0 {
				paged = append(paged, &evidence[i])
			}
		}
	}
	for _, f := range facts {
		add(f.Evidence)
		for _, o := range f.Occurrences {
			add(o.Evidence)
		}
	}
	return markOCR(ctx, metadata, paged)
}

// MarkCitedOCR is MarkOCR for the citations of an answer, which may come from passages.
func MarkCitedOCR(ctx context.Context, metadata MetadataFunc, citations []graph.Citation) error {
	var paged []*graph.Evidence
	for i := range citations {
		if citations[i].Page > 0 {
			paged = append(paged, &citations[i].Evidence)
		}
	}
	return markOCR(ctx, metadata, paged)
}

func markOCR(ctx context.Context, metadata MetadataFunc, evidence []*graph.Evidence) error {
	recognised := map[graph.DocumentID][]string{}
	for _, e := range evidence {
		recognised[e.Document] = nil
	}
	if len(recognised) == 0 {
		return nil
	}
	all, err := metadata(ctx, slices.Collect(maps.Keys(recognised)))
	for id, fields := range all {
		recognised[id] = strings.Split(fields[graph.OCRPages], ", ")
	}
	for _, e := range evidence {
		e.OCR = slices.Contains(recognised[e.Document], strconv.Itoa(e.Page))
	}
	return err
}
