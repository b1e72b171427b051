package tokenizer

import (
	"strings"
	"unicode/utf8"
)

// wordPiece takes the longest known piece off a word's front, again and again.
// A word that is too long, or has a part with no piece, is one unknown token.
type wordPiece struct {
	vocab        map[string]int
	prefix       string // marks a piece that does not start its word
	unknown      int
	longestWord  int // characters
	longestPiece int // bytes
}

func newWordPiece(m modelFile) *wordPiece {
	w := &wordPiece{vocab: m.Vocab.ids, prefix: m.Prefix, unknown: m.Vocab.ids[m.Unknown], longestWord: m.LongestWord}
	for piece := range m.Vocab.ids {
		w.longestPiece = max(w.longestPiece, len(piece))
	}
	return w
}

func (w *wordPiece) encode(word string) []int {
	if utf8.RuneCountInString(word) > w.longestWord {
		return []int{w.unknown}
	}
	var ids []int
	for prefix := ""; word != ""; prefix = w.prefix {
		id, length := w.front(prefix, word)
		if length == 0 {
			return []int{w.unknown}
		}
		ids, word = append(ids, id), word[length:]
	}
	return ids
}

// front returns the longest piece that rest starts with, of length 0 if none does.
func (w *wordPiece) front(prefix, rest string) (id, length int) {
	marked := prefix + rest[:min(len(rest), w.longestPiece)]
	for end := len(marked); end > len(prefix); end-- {
		if id, found := w.vocab[marked[:end]]; found {
			return id, end - len(prefix)
		}
	}
	return none, 0
}

func (w *wordPiece) join(tokens []string) string {
	return strings.ReplaceAll(strings.Join(tokens, " "), " "+w.prefix, "")
}
