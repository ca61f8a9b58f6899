package embed

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/relata/relata/internal/fetch"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/onnx/tokenizer"
)

// miniLM is an 8-bit export of sentence-transformers/all-MiniLM-L6-v2, under the Apache 2.0 licence.
const miniLM, miniLMCommit = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"

// miniLMFiles are by their names in the cache.
var miniLMFiles = map[string]fetch.File{
	"tokenizer.json": {Name: "tokenizer.json",
		SHA256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0", Size: 711661},
	"model.onnx": {Name: "onnx/model_quantized.onnx",
		SHA256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1", Size: 22972370},
}

var miniLMFolder = path.Join("embeddings", path.Base(miniLM)+"-"+miniLMCommit[:8])

// Pending says what model the first use will download, or is empty. It may be called on nil.
func (l *Local) Pending() string {
	if l == nil || l.dir != "" {
		return ""
	}
	for name := range miniLMFiles {
		cached, _ := fetch.Path(path.Join(miniLMFolder, name)) // without a cache, it is not there
		if _, err := os.Stat(cached); err != nil {
			return fmt.Sprintf("the embedding model %s (%d MB)", miniLM, miniLMFiles["model.onnx"].Size/1e6)
		}
	}
	return ""
}

func (l *Local) fetchMiniLM(ctx context.Context) (dir string, err error) {
	if dir, err = fetch.Path(miniLMFolder); err != nil {
		return "", err
	}
	if pending := l.Pending(); pending != "" {
		l.notice(fmt.Sprintf("Fetching %s into %s, once.", pending, dir))
	}
	for name, file := range miniLMFiles {
		_, err := fetch.Cached(ctx, path.Join(miniLMFolder, name), func(to *os.File) error {
			return fetch.Hub(ctx, to, miniLM, miniLMCommit, file)
		})
		if err != nil {
			return "", hint.Add(fmt.Errorf("fetch %s: %w", miniLM, err),
				"HF_ENDPOINT names another hub, and RELATA_EMBEDDING_MODEL=local:FOLDER a model that you have")
		}
	}
	return dir, nil
}

// layout is a folder as sentence-transformers writes it. Its settings files may be missing.
type layout struct {
	model     string
	tokenizer *tokenizer.Tokenizer

	// Length is the most tokens that the model is given at once.
	Length int `json:"max_seq_length"`
	// A text's vector is its first token's, or else the mean of them all.
	FirstToken bool `json:"pooling_mode_cls_token"`
	Mean       bool `json:"pooling_mode_mean_tokens"`
}

func readLayout(dir string) (_ *layout, err error) {
	const shortest, usual, longest = 8, 256, 512
	m := &layout{Length: usual, Mean: true}
	for _, name := range []string{"onnx/model.onnx", "model.onnx"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			m.model = filepath.Join(dir, name)
		}
	}
	if m.model == "" {
		return nil, fmt.Errorf("the embedding model's folder %s has neither model.onnx nor onnx/model.onnx", dir)
	}
	for _, name := range []string{"sentence_bert_config.json", "1_Pooling/config.json"} {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err == nil {
			err = json.Unmarshal(content, m)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s in %s: %w", name, dir, err)
		}
	}
	if !m.FirstToken && !m.Mean {
		return nil, fmt.Errorf("the embedding model in %s pools neither by the mean nor by the first token", dir)
	}
	m.Length = min(max(m.Length, shortest), longest)
	m.tokenizer, err = tokenizer.Load(filepath.Join(dir, "tokenizer.json"))
	return m, err
}
