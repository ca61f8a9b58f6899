package tokenizer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode"
)

// file is tokenizer.json. Its truncation and padding are left to the caller.
type file struct {
	Added []struct {
		Content string `json:"content"`
		Special bool   `json:"special"`
	} `json:"added_tokens"`
	Normalizer    *step     `json:"normalizer"`
	PreTokenizer  *step     `json:"pre_tokenizer"`
	PostProcessor *step     `json:"post_processor"`
	Model         modelFile `json:"model"`
}

// step has the fields of every kind of normaliser, pre-tokenizer and post-processor that is known.
type step struct {
	Type          string `json:"type"`
	Normalizers   []step `json:"normalizers"`
	PreTokenizers []step `json:"pretokenizers"`

	CleanText    bool  `json:"clean_text"`
	Chinese      bool  `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"`
	Lowercase    bool  `json:"lowercase"`

	CharsMap []byte `json:"precompiled_charsmap"`

	Replacement string `json:"replacement"`
	Prepend     string `json:"prepend_scheme"`
	Split       *bool  `json:"split"`

	AddPrefixSpace *bool `json:"add_prefix_space"`
	UseRegex       *bool `json:"use_regex"`
	TrimOffsets    bool  `json:"trim_offsets"`

	// CLS and SEP are each a token and its id.
	CLS    [2]json.RawMessage `json:"cls"`
	SEP    [2]json.RawMessage `json:"sep"`
	Single []struct {
		SpecialToken struct {
			ID string `json:"id"`
		}
	} `json:"single"`
	SpecialTokens map[string]struct {
		IDs []int64 `json:"ids"`
	} `json:"special_tokens"`
}

type modelFile struct {
	Type         string            `json:"type"`
	Vocab        json.RawMessage   `json:"vocab"`
	Merges       []json.RawMessage `json:"merges"`
	Unknown      string            `json:"unk_token"`
	Prefix       string            `json:"continuing_subword_prefix"`
	Suffix       string            `json:"end_of_word_suffix"`
	LongestWord  int               `json:"max_input_chars_per_word"`
	Dropout      float64           `json:"dropout"`
	UnknownID    *int64            `json:"unk_id"`
	ByteFallback bool              `json:"byte_fallback"`
	IgnoreMerges bool              `json:"ignore_merges"`
}

func unmatched(format string, args ...any) error {
	return fmt.Errorf("this tokenizer has %s, which Relata cannot match; it matches those of BERT (WordPiece), "+
		"RoBERTa (byte-level BPE) and XLM-RoBERTa (Unigram)", fmt.Sprintf(format, args...))
}

// Load reads a tokenizer.json.
func Load(path string) (*Tokenizer, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var f file
	t := new(Tokenizer)
	if err = json.Unmarshal(content, &f); err == nil {
		err = t.build(f)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func (t *Tokenizer) build(f file) error {
	for _, token := range f.Added {
		if !token.Special {
			return unmatched("the added token %q", token.Content)
		}
	}
	if f.PreTokenizer == nil || f.PostProcessor == nil {
		return unmatched("no pre-tokenizer or no post-processor")
	}
	if f.Normalizer != nil {
		if err := t.addNormalizer(*f.Normalizer); err != nil {
			return err
		}
	}
	if err := t.addPreTokenizer(*f.PreTokenizer); err != nil {
		return err
	}
	if err := t.setSpecials(*f.PostProcessor); err != nil {
		return err
	}
	return t.setModel(f)
}

func (t *Tokenizer) addNormalizer(s step) error {
	switch s.Type {
	case "Sequence":
		for _, part := range s.Normalizers {
			if err := t.addNormalizer(part); err != nil {
				return err
			}
		}
	case "BertNormalizer":
		t.normalize = append(t.normalize, bertNormalizer(s)...)
	case "Precompiled":
		normalize, err := newCharsMap(s.CharsMap)
		t.normalize = append(t.normalize, normalize)
		return err
	default:
		return unmatched("the normaliser %q", s.Type)
	}
	return nil
}

func (t *Tokenizer) addPreTokenizer(s step) error {
	switch {
	case s.Type == "Sequence":
		for _, part := range s.PreTokenizers {
			if part.Type == "ByteLevel" {
				return unmatched("a ByteLevel pre-tokenizer among others")
			} else if err := t.addPreTokenizer(part); err != nil {
				return err
			}
		}
	case s.Type == "BertPreTokenizer":
		t.split = append(t.split, splitter(unicode.IsSpace, isPunctuation))
	case s.Type == "WhitespaceSplit":
		t.split = append(t.split, splitter(unicode.IsSpace, func(rune) bool { return false }))
	case s.Type == "Metaspace" && s.Replacement != "" && isOn(s.AddPrefixSpace) && isOn(s.Split) &&
		cmp.Or(s.Prepend, "always") == "always":
		t.split = append(t.split, metaspace([]rune(s.Replacement)[0]))
	case s.Type == "ByteLevel" && isOn(s.UseRegex):
		if isOn(s.AddPrefixSpace) {
			t.normalize = append(t.normalize, prefixSpace)
		}
		t.split = append(t.split, splitLikeGPT2)
	default:
		return unmatched("the pre-tokenizer %q", s.Type)
	}
	return nil
}

// isOn reads a switch that is on unless the file says otherwise.
func isOn(setting *bool) bool { return setting == nil || *setting }

func (t *Tokenizer) setSpecials(s step) error {
	switch {
	case s.Type == "BertProcessing" || s.Type == "RobertaProcessing":
		return errors.Join(json.Unmarshal(s.CLS[1], &t.first), json.Unmarshal(s.SEP[1], &t.last))
	case s.Type == "TemplateProcessing" && len(s.Single) == 3:
		first, last := s.SpecialTokens[s.Single[0].SpecialToken.ID].IDs, s.SpecialTokens[s.Single[2].SpecialToken.ID].IDs
		if len(first) == 1 && len(last) == 1 {
			t.first, t.last = first[0], last[0]
			return nil
		}
	}
	return unmatched("a post-processor (%s) that does not put one token before a text and one after", s.Type)
}

// kind makes up for older files, which do not name their model.
func (m modelFile) kind() string {
	switch {
	case m.Type != "":
		return m.Type
	case m.Merges != nil:
		return "BPE"
	case strings.HasPrefix(string(m.Vocab), "["):
		return "Unigram"
	}
	return "WordPiece"
}

func (t *Tokenizer) setModel(f file) (err error) {
	switch kind, byteLevel := f.Model.kind(), f.PreTokenizer.Type == "ByteLevel"; {
	case kind == "WordPiece" && !byteLevel:
		t.model, err = newWordPiece(f.Model)
	case kind == "Unigram" && !byteLevel:
		t.model, err = newUnigram(f.Model)
	case kind == "BPE" && byteLevel:
		t.model, err = newBPE(f.Model, *f.PostProcessor)
	default:
		err = unmatched("a %s model after the pre-tokenizer %q", kind, f.PreTokenizer.Type)
	}
	return err
}
