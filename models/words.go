package models

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"hearsay/internal/torch"
	"hearsay/internal/wordvec"
	"hearsay/preprocess"
	"hearsay/thread"
)

const (
	unknownWord = "<unknown>"
	// Vector files list frequent words first. These many are kept even if
	// training never meets them, since new threads will.
	frequentWords = 50000
)

// readWords chooses a vocabulary and returns its vectors. A training word that
// the file lacks gets a random one if it occurs twice.
func (f *Fitted) readWords(ctx context.Context, settings Settings, train []thread.Thread) ([]float32, error) {
	normalise, err := preprocess.Named(settings.Normalise)
	if err != nil {
		return nil, err
	}
	counts := map[string]int{}
	for _, t := range train {
		for _, post := range t.Posts {
			for word := range strings.FieldsSeq(normalise(post.Text)) {
				counts[word]++
			}
		}
	}
	read := 0
	known, width, err := wordvec.Read(ctx, settings.Vectors, func(word string) bool {
		read++
		return read <= frequentWords || counts[word] > 0
	})
	if err != nil {
		return nil, err
	}
	for word, count := range counts {
		if count > 1 && known[word] == nil {
			known[word] = nil
		}
	}
	f.Words, f.WordWidth = append([]string{unknownWord}, slices.Sorted(maps.Keys(known))...), width
	random := rand.New(rand.NewPCG(uint64(settings.Seed), wordStream))
	vectors := make([]float32, len(f.Words)*width)
	for i, word := range f.Words {
		row := vectors[i*width : (i+1)*width]
		for j := copy(row, known[word]); j < width; j++ {
			row[j] = float32(0.1 * random.NormFloat64())
		}
	}
	return vectors, nil
}

func wordEncoder(words []string) func(string) []int {
	ids := make(map[string]int, len(words))
	for id, word := range words {
		ids[word] = id
	}
	return func(text string) (tokens []int) {
		for word := range strings.FieldsSeq(text) {
			tokens = append(tokens, ids[word])
		}
		return tokens
	}
}

// wordScale is the size of an entry of GloVe, which recurrent networks expect.
// A transformer's table is several times smaller, as a LayerNorm follows it.
const wordScale = 0.4

// newWordTable builds the trainable embedding of a network that has no backbone.
func newWordTable(b builder, r *Reader) embedding {
	b.head = true // a word is met in few steps, so it may need a rate of its own
	width := r.Fitted.WordWidth
	if r.backbone != nil {
		width = r.backbone.Config.Width
	}
	table := b.learned("words", []int{r.size, width}, func(s *torch.Scope) torch.Tensor {
		if r.backbone == nil {
			return s.Floats(r.wordVectors, r.size, width)
		}
		table := b.pretrained.load(s, r.backbone.architecture.wordTable, r.size, width)
		meanSize := s.Values(s.Sum(s.Sum(s.Abs(table), 1), 0))[0] / float32(r.size*width)
		return s.Scale(table, 0.8*wordScale/float64(meanSize)) // E|x| of a normal is 0.8 σ
	})
	if len(r.added) == 0 {
		return embedding{table: table}
	}
	return embedding{table: table, added: b.normal("added_tokens", wordScale, len(r.added), width)}
}

// distinct looks each different token up once. It returns their vectors, and
// the sequences as rows of those.
func (e embedding) distinct(s *torch.Scope, sequences [][]int) (torch.Tensor, [][]int) {
	var tokens []int
	rowOf, rows := map[int]int{}, make([][]int, len(sequences))
	for i, sequence := range sequences {
		for _, token := range sequence {
			if _, found := rowOf[token]; !found {
				rowOf[token], tokens = len(tokens), append(tokens, token)
			}
			rows[i] = append(rows[i], rowOf[token])
		}
	}
	return e.lookup(s, tokens), rows
}
