package embed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/onnx"
	"github.com/relata/relata/internal/onnx/tokenizer"
)

// localSetting, as model.embedding, means MiniLM in this process. With a colon and a folder, it means the model there.
const localSetting = "local"

const textsAtOnce = 8

// Local is a Client that needs no server. Its model is fetched and loaded on first use.
type Local struct {
	// dir is empty for MiniLM.
	dir     string
	notice  func(message string)
	session onnx.Lazy
	layout  atomic.Pointer[layout] // set by the time that there is a session
}

// IsLocal reports whether a value of model.embedding names a Local, and not a server's model.
func IsLocal(setting string) bool {
	return setting == localSetting || strings.HasPrefix(setting, localSetting+":")
}

// NewLocal returns nil unless the setting IsLocal. Notice is told of downloads.
func NewLocal(setting string, notice func(message string)) *Local {
	if !IsLocal(setting) {
		return nil
	}
	_, dir, _ := strings.Cut(setting, ":")
	return &Local{dir: strings.TrimSpace(dir), notice: notice}
}

// Name says what made the vectors. It stays the same when a folder moves.
func (l *Local) Name() string { return localSetting + ":" + filepath.Base(cmp.Or(l.dir, miniLM)) }

// Embed implements Client. Each text is run alone, so that its vector does not depend on the others.
func (l *Local) Embed(ctx context.Context, _ string, texts []string) ([][]float32, graph.Usage, error) {
	session, err := l.session.Get(ctx, func() (*onnx.Session, error) { return l.open(ctx) })
	vectors := make([][]float32, len(texts))
	if err == nil {
		runs, running := errgroup.WithContext(ctx)
		runs.SetLimit(textsAtOnce)
		for i, text := range texts {
			runs.Go(func() (err error) {
				vectors[i], err = l.layout.Load().embed(running, session, text)
				return err
			})
		}
		err = runs.Wait()
	}
	if err == nil {
		return vectors, graph.Usage{}, nil
	}
	done := max(0, slices.IndexFunc(vectors, func(vector []float32) bool { return vector == nil }))
	return vectors[:done], graph.Usage{}, cmp.Or(ctx.Err(), mark.As(llm.ErrUnavailable, err))
}

func (l *Local) open(ctx context.Context) (_ *onnx.Session, err error) {
	if err := onnx.Ready(); err != nil {
		return nil, err
	}
	dir := l.dir
	if dir == "" {
		if dir, err = l.fetchMiniLM(ctx); err != nil {
			return nil, err
		}
	}
	found, err := readLayout(dir)
	if err != nil {
		return nil, err
	}
	l.layout.Store(found)
	return onnx.Open(ctx, found.model, l.notice)
}

// Close frees the model. It may be called on nil.
func (l *Local) Close() error {
	if l == nil {
		return nil
	}
	return l.session.Close()
}

// embed reads a text that is too long for the model in equal parts, and returns their mean, so that all of it counts.
func (m *layout) embed(ctx context.Context, session *onnx.Session, text string) (sum []float32, _ error) {
	tokens, room := m.tokenizer.Encode(text), m.Length-tokenizer.Specials
	parts := max(1, (len(tokens)+room-1)/room)
	for i := range parts {
		input := m.tokenizer.Input(tokens[i*len(tokens)/parts : (i+1)*len(tokens)/parts])
		outputs, err := session.Encode(ctx, [][]int64{input}, 0)
		if err != nil {
			return nil, err
		}
		vector, err := m.pool(outputs)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.model, err)
		}
		sum = add(sum, unit(vector))
	}
	return unit(sum), nil
}

// pool makes one vector of the model's output, as sentence-transformers would, but for its length.
func (m *layout) pool(outputs onnx.Tensors) (sum []float32, _ error) {
	for _, name := range []string{"sentence_embedding", "last_hidden_state", "token_embeddings"} {
		if states := outputs[name]; len(states.Floats) > 0 && len(states.Shape) > 1 {
			for state := range slices.Chunk(states.Floats, int(states.Shape[len(states.Shape)-1])) {
				if sum = add(sum, state); m.FirstToken {
					break
				}
			}
			return sum, nil
		}
	}
	return nil, errors.New("it has no float32 output named sentence_embedding, last_hidden_state or token_embeddings")
}

func add(sum, vector []float32) []float32 {
	if sum == nil {
		return slices.Clone(vector)
	}
	for i := range sum {
		sum[i] += vector[i]
	}
	return sum
}

func unit(vector []float32) []float32 {
	var squares float64
	for _, x := range vector {
		squares += float64(x) * float64(x)
	}
	length := float32(cmp.Or(math.Sqrt(squares), 1))
	for i := range vector {
		vector[i] /= length
	}
	return vector
}
