// Package tokenizer turns text into the token ids of a pretrained model, as
// described by its tokenizer.json.
package tokenizer

import (
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	cachedWords       = 1 << 15
	longestCachedWord = 64 // bytes
)

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	ids, added map[string]int
	tokens     []string
	// The steps, in their order.
	rawPhrases phrases
	normalize  func(text string) string
	phrases    phrases
	words      splitter
	model      model
	cache      *lru.Cache[string, []int]
}

// model cuts a word into tokens, and puts tokens together again.
type model interface {
	encode(word string) []int
	join(tokens []string) string
}

// Encode returns the ids of text. It adds no special tokens, and a "<s>" or
// "[SEP]" in the text is spelled out like any other characters.
func (t *Tokenizer) Encode(text string) []int {
	return t.rawPhrases.encode(nil, strings.ToValidUTF8(text, "\uFFFD"), func(ids []int, text string) []int {
		return t.phrases.encode(ids, t.normalize(text), t.encodeWords)
	})
}

func (t *Tokenizer) encodeWords(ids []int, text string) []int {
	for word := range t.words(text) {
		ids = append(ids, t.encodeWord(word)...)
	}
	return ids
}

func (t *Tokenizer) encodeWord(word string) []int {
	if len(word) > longestCachedWord {
		return t.model.encode(word)
	}
	ids, found := t.cache.Get(word)
	if !found {
		ids = t.model.encode(word)
		t.cache.Add(strings.Clone(word), ids) // a substring would keep its whole text alive
	}
	return ids
}

// Decode returns the text of ids, as far as normalisation has kept it. Special
// tokens are shown, and ids outside the vocabulary left out.
func (t *Tokenizer) Decode(ids []int) string {
	tokens := make([]string, 0, len(ids))
	for _, id := range ids {
		if token := t.Token(id); token != "" {
			tokens = append(tokens, token)
		}
	}
	return strings.ToValidUTF8(t.model.join(tokens), "\uFFFD")
}

// ID looks up a token, special or not, as the vocabulary spells it.
func (t *Tokenizer) ID(token string) (int, bool) {
	id, found := t.ids[token]
	if !found {
		id, found = t.added[token]
	}
	return id, found
}

// Token returns the vocabulary's spelling of an id, or "" where it has none.
func (t *Tokenizer) Token(id int) string {
	if id < 0 || id >= len(t.tokens) {
		return ""
	}
	return t.tokens[id]
}

// Size returns the highest id plus one.
func (t *Tokenizer) Size() int { return len(t.tokens) }
