package tokenizer

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	maxFileBytes = 64 << 20
	maxID        = 1 << 21
)

// file is the part of tokenizer.json that decides the ids of a text.
type file struct {
	AddedTokens []struct {
		ID      int    `json:"id"`
		Content string `json:"content"`
		Special bool   `json:"special"`
	} `json:"added_tokens"`
	Normalizer   *bertNormalizer `json:"normalizer"`
	PreTokenizer struct {
		Type           string `json:"type"`
		AddPrefixSpace bool   `json:"add_prefix_space"`
		UseRegex       *bool  `json:"use_regex"`
	} `json:"pre_tokenizer"`
	Model modelFile `json:"model"`
}

type modelFile struct {
	Type         string          `json:"type"` // absent from older files
	Vocab        map[string]int  `json:"vocab"`
	Merges       json.RawMessage `json:"merges"`
	Unknown      string          `json:"unk_token"`
	Prefix       string          `json:"continuing_subword_prefix"`
	Suffix       string          `json:"end_of_word_suffix"`
	LongestWord  int             `json:"max_input_chars_per_word"`
	Dropout      float64         `json:"dropout"`
	FuseUnknown  bool            `json:"fuse_unk"`
	ByteFallback bool            `json:"byte_fallback"`
	IgnoreMerges bool            `json:"ignore_merges"`
}

// Load reads a tokenizer.json. It refuses one that it would not follow exactly.
func Load(path string) (*Tokenizer, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB for a tokenizer", path, maxFileBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	t, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func parse(data []byte) (*Tokenizer, error) {
	var f file
	err := json.Unmarshal(data, &f)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field == "model.vocab" && mismatch.Value == "array" {
		return nil, unsupported("a Unigram (SentencePiece) model")
	}
	if err != nil {
		return nil, fmt.Errorf("not a valid tokenizer.json: %w", err)
	}
	if len(f.Model.Vocab) == 0 {
		return nil, errors.New("not a valid tokenizer.json: it has no model.vocab")
	}
	t := &Tokenizer{}
	if t.ids, t.tokens, err = f.vocabulary(); err != nil {
		return nil, err
	}
	if t.words, err = f.words(); err != nil {
		return nil, err
	}
	if t.model, err = f.model(); err != nil {
		return nil, err
	}
	t.cache, err = lru.New[string, []int](cachedWords)
	return t, err
}

// vocabulary joins the model's tokens and the special ones. The model keeps
// its own map, so that no text can reach a token that was only added.
func (f file) vocabulary() (ids map[string]int, tokens []string, err error) {
	ids = maps.Clone(f.Model.Vocab)
	for _, added := range f.AddedTokens {
		if !added.Special {
			return nil, nil, unsupported(fmt.Sprintf("the added token %q, which is not special", added.Content))
		}
		if id, found := ids[added.Content]; found && id != added.ID {
			return nil, nil, fmt.Errorf("the token %q has two ids, %d and %d", added.Content, id, added.ID)
		}
		ids[added.Content] = added.ID
	}
	size := 0
	for _, id := range ids {
		if id < 0 || id >= maxID {
			return nil, nil, fmt.Errorf("the vocabulary has ids outside 0 to %d", maxID-1)
		}
		size = max(size, id+1)
	}
	tokens = make([]string, size)
	for token, id := range ids {
		tokens[id] = max(tokens[id], token) // of two tokens with one id, always the same
	}
	return ids, tokens, nil
}

func (f file) words() (func(string) iter.Seq[string], error) {
	normalize := func(text string) string { return text }
	if f.Normalizer != nil {
		if f.Normalizer.Type != "BertNormalizer" {
			return nil, unsupported(fmt.Sprintf("the normalizer %q", f.Normalizer.Type))
		}
		normalize = f.Normalizer.normalize
	}
	switch pre := f.PreTokenizer; {
	case pre.Type == "BertPreTokenizer":
		return func(text string) iter.Seq[string] { return bertWords(normalize(text)) }, nil
	case pre.Type != "ByteLevel":
		return nil, unsupported(fmt.Sprintf("the pre-tokenizer %q", pre.Type))
	case pre.UseRegex != nil && !*pre.UseRegex:
		return nil, unsupported("a ByteLevel pre-tokenizer without use_regex")
	default:
		return func(text string) iter.Seq[string] { return byteLevelWords(normalize(text), pre.AddPrefixSpace) }, nil
	}
}

func (f file) model() (model, error) {
	m, onBytes := f.Model, f.PreTokenizer.Type == "ByteLevel"
	if _, found := m.Vocab[m.Unknown]; m.Unknown != "" && !found {
		return nil, fmt.Errorf("the unk_token %q is not in the vocabulary", m.Unknown)
	}
	switch {
	case m.Type == "BPE" || m.Type == "" && m.Merges != nil:
		pairs, err := newBPE(m)
		if err != nil {
			return nil, err
		}
		if onBytes {
			return byteLevel{pairs}, nil
		}
		return pairs, nil
	case m.Type != "WordPiece" && m.Type != "":
		return nil, unsupported(fmt.Sprintf("the model %q", m.Type))
	case onBytes || m.Unknown == "" || m.LongestWord <= 0:
		return nil, unsupported("WordPiece on bytes, or without unk_token and max_input_chars_per_word")
	default:
		return newWordPiece(m), nil
	}
}

func unsupported(what string) error {
	return fmt.Errorf("unsupported tokenizer: it has %s; those of RoBERTa, BERT, GPT and GPT-2 work", what)
}
