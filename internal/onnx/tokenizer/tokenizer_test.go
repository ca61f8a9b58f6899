package tokenizer_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/internal/onnx/tokenizer"
)

var recorded = flag.String("recorded", "testdata", "a folder that testdata/record.py wrote")

func read(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func each(t *testing.T, test func(t *testing.T, tokens *tokenizer.Tokenizer, stem string)) {
	paths, _ := filepath.Glob(filepath.Join(*recorded, "*.tokenizer.json"))
	if len(paths) == 0 {
		t.Fatalf("%s has no tokenizers", *recorded)
	}
	for _, path := range paths {
		stem := strings.TrimSuffix(path, ".tokenizer.json")
		t.Run(filepath.Base(stem), func(t *testing.T) {
			tokens, err := tokenizer.Load(path)
			if err != nil {
				t.Fatal(err)
			}
			test(t, tokens, stem)
		})
	}
}

func TestTokensAndOffsetsEqualPythons(t *testing.T) {
	each(t, func(t *testing.T, tokens *tokenizer.Tokenizer, stem string) {
		for line := range strings.Lines(read(t, stem+".want.jsonl")) {
			var want struct {
				Text    string
				Input   []int64
				Offsets [][2]int
			}
			if err := json.Unmarshal([]byte(line), &want); err != nil {
				t.Fatal(err)
			}
			got := tokens.Encode(want.Text)
			var offsets [][2]int
			for _, token := range got {
				offsets = append(offsets, [2]int{token.Start, token.End})
			}
			if input := tokens.Input(got); !slices.Equal(input, want.Input) {
				t.Errorf("ids of %+q:\n got %v\nwant %v", want.Text, input, want.Input)
			} else if !slices.Equal(offsets, want.Offsets) {
				t.Errorf("offsets of %+q:\n got %v\nwant %v", want.Text, offsets, want.Offsets)
			}
		}
	})
}

// Python cannot be given bytes that are not UTF-8, and would take as long as Go over a word with no end.
func TestOffsetsStayInOrderAndInsideAnyText(t *testing.T) {
	each(t, func(t *testing.T, tokens *tokenizer.Tokenizer, _ string) {
		for _, text := range []string{"a\xff\xfe b\xe4\xb8 c", "x" + strings.Repeat("北京", 20_000), "a" + strings.Repeat("\u0301", 999)} {
			got, start := tokens.Encode(text), 0
			for _, token := range got {
				if token.Start < start || token.End < token.Start || token.End > len(text) {
					t.Fatalf("%.20q has the token %v after one at %d", text, token, start)
				}
				start = token.Start
			}
			if len(got) == 0 {
				t.Errorf("%.20q has no tokens", text)
			}
		}
	})
}

func TestWhatCannotBeMatchedIsRefused(t *testing.T) {
	for _, c := range []struct{ file, old, changed, want string }{
		{"bert-cased", `"BertNormalizer"`, `"Nmt"`, `the normaliser "Nmt"`},
		{"bert-cased", `"BertPreTokenizer"`, `"Digits"`, `the pre-tokenizer "Digits"`},
		{"bert-cased", `"special":true`, `"special":false`, `the added token "[PAD]"`},
		{"bert-cased", `"TemplateProcessing"`, `"ByteLevel"`, "post-processor"},
		{"bert-cased", `"model":{`, `"model":{"type":"WordLevel",`, "WordLevel"},
		{"bert-cased", `"unk_token":"[UNK]"`, `"unk_token":"<?>"`, "lacks the unknown token"},
		{"roberta", `"dropout":null`, `"dropout":0.1`, "dropout"},
		{"roberta", `"add_prefix_space":false`, `"use_regex":false`, `the pre-tokenizer "ByteLevel"`},
		{"roberta", `{`, `version https://git-lfs`, "tokenizer.json: invalid character"},
	} {
		path := filepath.Join(t.TempDir(), "tokenizer.json")
		content := strings.Replace(read(t, "testdata/"+c.file+".tokenizer.json"), c.old, c.changed, 1)
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := tokenizer.Load(path); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q", c.changed, err, c.want)
		}
	}
}
