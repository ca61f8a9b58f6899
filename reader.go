package relata

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/extract/encoder"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/onnx"
)

// chooseReader returns the reader that was given, or else the last one, and for a trained one its schema. If the last
// one's folder is gone, the stored schema stands in, and only reading fails.
func (w *Workspace) chooseReader(last remembered, stored func() (graph.Schema, error)) (
	reader string, schema graph.Schema, err error,
) {
	given := w.config.Extract.Reader
	switch {
	case extract.Trained(given):
		if err := extract.CheckReader(given); err != nil {
			return "", schema, mark.As(ErrUsage, err)
		}
		reader, err = filepath.Abs(given)
	case given != "":
		return given, schema, nil
	case extract.Trained(last.Reader):
		reader, err = w.absolute(last.Reader)
	default:
		return last.Reader, schema, nil
	}
	if err != nil {
		return "", schema, err
	}
	manifest, err := encoder.ReadManifest(reader)
	if err != nil && given != "" {
		return "", schema, mark.As(ErrUsage, err)
	} else if err != nil {
		manifest.Schema, err = stored()
	}
	return reader, manifest.Schema, err
}

// readerWords names a reader that needs no model.
func readerWords(reader string) string {
	if extract.Trained(reader) {
		return "trained reader"
	}
	return "patterns reader"
}

// noticeReader says so if a model is at hand, but goes unused because of an earlier run's choice.
func (w *Workspace) noticeReader(in inputs) {
	if !extract.NeedsModel(in.reader) && w.config.Extract.Reader == "" && w.HasModel() {
		w.tell("This workspace reads with the " + readerWords(in.reader) + ", as it last did." +
			hint.Of("pass --reader agent for the model"))
	}
}

// noticeDownloads says what a real run would have to fetch first.
func (s *writer) noticeDownloads() {
	var downloads []string
	if extract.Trained(s.inputs.reader) || s.localEmbedding != nil {
		downloads = append(downloads, onnx.Pending(), s.localEmbedding.Pending())
	}
	if downloads = slices.DeleteFunc(downloads, func(d string) bool { return d == "" }); len(downloads) > 0 {
		s.notice("The first real run will fetch %s.", strings.Join(downloads, " and "))
	}
}

// tryReader has a trained reader read a sentence, since only loading shows that the runtime and the weights work.
func (w *Workspace) tryReader(ctx context.Context, l *ledger.Ledger, last remembered) (string, error) {
	in, err := w.loadInputs(ctx, l, last, true)
	if err != nil {
		return "", errors.New("not tried until the inputs are right")
	}
	manifest, err := encoder.ReadManifest(in.reader)
	if err != nil {
		return "", err
	}
	extractor, err := newExtractor(w.extracting(in, nil))
	if err != nil {
		return "", err
	}
	_, err = extractor.Extract(ctx, graph.Chunk{Text: "Orlo Mills supplies Tarn Paper."})
	return fmt.Sprintf("%s reads; it was trained from %s", in.reader, manifest.Encoder), errors.Join(err, extractor.Close())
}
