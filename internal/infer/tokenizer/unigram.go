package tokenizer

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// unknownPenalty is how far an unknown character scores below the rarest piece.
const unknownPenalty = 10

// unigram is SentencePiece's model: of all ways to cut a word into pieces, it
// takes the one whose scores add up highest.
type unigram struct {
	ids          map[string]int
	scores       []float64 // by id; NaN for a special token, which no text may spell
	unknown      int
	unknownScore float64
	longestPiece int // characters
}

func newUnigram(f file) (*unigram, error) {
	m := f.Model
	if m.ByteFallback || m.UnknownID == nil || *m.UnknownID < 0 || *m.UnknownID >= len(m.Vocab.scores) {
		return nil, unsupported("Unigram with byte_fallback, or without unk_id")
	}
	u := &unigram{ids: m.Vocab.ids, scores: m.Vocab.scores, unknown: *m.UnknownID}
	u.unknownScore = slices.Min(u.scores) - unknownPenalty
	for piece := range u.ids {
		u.longestPiece = max(u.longestPiece, utf8.RuneCountInString(piece))
	}
	for _, added := range f.AddedTokens {
		if id, found := u.ids[added.Content]; found && added.Special {
			u.scores[id] = math.NaN()
		}
	}
	return u, nil
}

// cutting is the best way to reach a place in a word; its last piece starts at from.
type cutting struct {
	score    float64
	from, id int
	reached  bool
}

func (u *unigram) encode(word string) []int {
	best := make([]cutting, len(word)+1)
	offer := func(from, to, id int, score float64) {
		if score += best[from].score; !best[to].reached || score > best[to].score {
			best[to] = cutting{score, from, id, true}
		}
	}
	for from := range word {
		for to, characters := from, 0; to < len(word) && characters < max(u.longestPiece, 1); characters++ {
			_, size := utf8.DecodeRuneInString(word[to:])
			to += size
			if id, found := u.ids[word[from:to]]; found && !math.IsNaN(u.scores[id]) {
				offer(from, to, id, u.scores[id])
			} else if characters == 0 {
				offer(from, to, u.unknown, u.unknownScore)
			}
		}
	}
	var ids []int
	for at := len(word); at > 0; at = best[at].from {
		ids = append(ids, best[at].id)
	}
	slices.Reverse(ids)
	return slices.CompactFunc(ids, func(a, b int) bool { return a == u.unknown && b == u.unknown })
}

func (u *unigram) join(tokens []string) string {
	return strings.TrimPrefix(strings.ReplaceAll(strings.Join(tokens, ""), metaspace, " "), " ")
}
