package match

import (
	"cmp"
	"hash/crc32"
	"math"
	"slices"
)

// Term is a word of a claim.
type Term struct {
	Hash  uint32 // of its stem
	Count uint8
	// Rarity is its inverse document frequency in ordinary text, in sixteenths.
	Rarity uint8
}

const (
	sixteenths = 16
	// priorTexts is how many ordinary texts are taken to have been seen before the user's own. Without them, a
	// handful of posts on one rumour would make its words look as common as "the".
	priorTexts = 200
)

// termsOf returns the terms of a text's words, sorted by hash.
func termsOf(words []string, rarity func(word string) float64) []Term {
	var terms []Term
	for _, word := range words {
		terms = append(terms, Term{crc32.ChecksumIEEE([]byte(stem(word))), 1, uint8(sixteenths * rarity(word))})
	}
	slices.SortFunc(terms, func(a, b Term) int {
		return cmp.Or(cmp.Compare(a.Hash, b.Hash), cmp.Compare(a.Rarity, b.Rarity))
	})
	merged := terms[:0]
	for _, term := range terms {
		if last := len(merged) - 1; last < 0 || merged[last].Hash != term.Hash {
			merged = append(merged, term)
		} else if merged[last].Count < math.MaxUint8 {
			merged[last].Count++
		}
	}
	return slices.Clone(merged)
}

// frequencies count in how many of all texts each term stands.
type frequencies struct {
	texts map[uint32]int32
	all   int
}

func (f *frequencies) add(terms []Term) {
	if f.all++; f.texts == nil {
		f.texts = map[uint32]int32{}
	}
	for _, term := range terms {
		f.texts[term.Hash]++
	}
}

// idf is a term's inverse document frequency.
func (f *frequencies) idf(t Term) float64 {
	prior := math.Exp(-float64(t.Rarity) / sixteenths)
	return -math.Log((float64(f.texts[t.Hash]) + priorTexts*prior) / float64(f.all+priorTexts))
}

// weighted is a sparse vector, sorted by term.
type weighted []weight

type weight struct {
	term  uint32
	value float32
}

// tfIDF returns the unit vector of some terms.
func (f *frequencies) tfIDF(terms []Term) weighted {
	vector, squares := make(weighted, len(terms)), 1e-9
	for i, term := range terms {
		value := f.idf(term)
		if term.Count > 1 {
			value *= 1 + math.Log(float64(term.Count))
		}
		vector[i], squares = weight{term.Hash, float32(value)}, squares+value*value
	}
	for i := range vector {
		vector[i].value /= float32(math.Sqrt(squares))
	}
	return vector
}

func (a weighted) dot(b weighted) float64 {
	var sum float32
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i].term < b[j].term:
			i++
		case a[i].term > b[j].term:
			j++
		default:
			sum += a[i].value * b[j].value
			i, j = i+1, j+1
		}
	}
	return float64(sum)
}
