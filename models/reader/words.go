package reader

import (
	"context"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/models/reader/wordvec"
	"hearsay/preprocess"
	"hearsay/thread"
)

const (
	unknownWord = "<unknown>"
	// Vector files list frequent words first. These many are kept even if
	// training never meets them, since new threads will.
	frequentWords = 50000
	// wordStream keeps the random vectors apart from other uses of the seed.
	wordStream = 3
)

// readWords chooses a vocabulary and returns its vectors. A training word that
// the file lacks gets a random one if it occurs twice.
func readWords(
	ctx context.Context, f *model.Fitted, settings config.Network, train []thread.Thread,
) ([]float32, error) {
	normalise, err := preprocess.Named(settings.Normalise)
	if err != nil {
		return nil, err
	}
	f.CutsWords = settings.Normalise != "paper" // which has cut them already
	counts, lowered := map[string]int{}, map[string]bool{}
	for _, t := range train {
		for _, post := range t.Posts {
			for _, word := range splitWords(normalise(post.Text), f.CutsWords) {
				counts[word]++
				lowered[strings.ToLower(word)] = true
			}
		}
	}
	read := 0
	known, width, err := wordvec.Read(ctx, settings.Vectors, func(word string) bool {
		read++
		return read <= frequentWords || counts[word] > 0 || lowered[word]
	})
	if err != nil {
		return nil, err
	}
	lacking := map[string]int{}
	for word, count := range counts {
		if known[word] == nil {
			lacking[strings.ToLower(word)] += count
		}
	}
	for word, count := range lacking {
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

// wordOrMark cuts text as files of vectors do, which have "fake" and "!" but not "fake!".
var wordOrMark = regexp.MustCompile(`@\w+|\b'(?:s|t|d|m|ll|re|ve)\b|[\pL\pN][\pL\pN\pM]*|\S`)

func splitWords(text string, cut bool) []string {
	if cut {
		return wordOrMark.FindAllString(strings.ReplaceAll(text, "’", "'"), -1)
	}
	return strings.Fields(text)
}

func wordEncoder(f model.Fitted) func(string) []int {
	ids := make(map[string]int, len(f.Words))
	for id, word := range f.Words {
		ids[word] = id
	}
	return func(text string) (tokens []int) {
		for _, word := range splitWords(text, f.CutsWords) {
			id, found := ids[word]
			if !found && f.CutsWords {
				id = ids[strings.ToLower(word)]
			}
			tokens = append(tokens, id)
		}
		return tokens
	}
}
