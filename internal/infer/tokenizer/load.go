package tokenizer

import (
	"errors"
	"fmt"
	"os"

	json "github.com/go-json-experiment/json/v1"
	lru "github.com/hashicorp/golang-lru/v2"
)

const maxFileBytes = 64 << 20

// file is the part of tokenizer.json that decides the ids of a text.
type file struct {
	AddedTokens  []addedToken     `json:"added_tokens"`
	Normalizer   *normalizerFile  `json:"normalizer"`
	PreTokenizer preTokenizerFile `json:"pre_tokenizer"`
	Model        modelFile        `json:"model"`
}

type modelFile struct {
	Type         string          `json:"type"` // absent from older files
	Vocab        vocabulary      `json:"vocab"`
	Merges       json.RawMessage `json:"merges"`
	Unknown      string          `json:"unk_token"`
	UnknownID    *int            `json:"unk_id"`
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
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	t, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func readFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB for a tokenizer", path, maxFileBytes>>20)
	}
	return os.ReadFile(path)
}

func parse(data []byte) (*Tokenizer, error) {
	var f file
	if err := json.Unmarshal(data, &f); err != nil {
		return nil, fmt.Errorf("not a valid tokenizer.json: %w", err)
	}
	if len(f.Model.Vocab.ids) == 0 {
		return nil, errors.New("not a valid tokenizer.json: it has no model.vocab")
	}
	return f.build()
}

func (f file) build() (t *Tokenizer, err error) {
	t = &Tokenizer{ids: f.Model.Vocab.ids}
	if t.tokens, t.added, err = f.spellings(); err != nil {
		return nil, err
	}
	if t.normalize, err = f.Normalizer.build(); err != nil {
		return nil, err
	}
	if t.rawPhrases, err = newPhrases(f.AddedTokens, false, t.normalize); err != nil {
		return nil, err
	}
	if t.phrases, err = newPhrases(f.AddedTokens, true, t.normalize); err != nil {
		return nil, err
	}
	if t.words, err = f.PreTokenizer.build(); err != nil {
		return nil, err
	}
	if t.model, err = f.model(); err != nil {
		return nil, err
	}
	t.cache, err = lru.New[string, []int](cachedWords)
	return t, err
}

func (f file) model() (model, error) {
	m, onBytes := f.Model, f.PreTokenizer.Type == "ByteLevel"
	if _, found := m.Vocab.ids[m.Unknown]; m.Unknown != "" && !found {
		return nil, fmt.Errorf("the unk_token %q is not in the vocabulary", m.Unknown)
	}
	switch {
	case m.Vocab.scores != nil && !onBytes:
		return newUnigram(f)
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
	return fmt.Errorf("unsupported tokenizer: it has %s; those of RoBERTa, XLM-RoBERTa, BERT and GPT work", what)
}
