package linear

import (
	"cmp"
	"math"
	"slices"
)

// TFIDF turns bags of terms into vectors: (1 + log count) times the smoothed
// inverse document frequency, at unit length.
type TFIDF struct {
	hashes  []uint32
	idf     []float32 // one a column, then that of any other term
	columns map[uint32]int32
}

// FitTFIDF gives a column to the terms that are in at least two documents, or
// to the commonest limit of them.
func FitTFIDF(documents []Terms, limit int) *TFIDF {
	frequency := map[uint32]int32{}
	for _, terms := range documents {
		for _, term := range terms {
			frequency[term.Hash]++
		}
	}
	var kept Terms
	for hash, n := range frequency {
		if n >= 2 {
			kept = append(kept, Term{hash, n})
		}
	}
	slices.SortFunc(kept, func(a, b Term) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Hash, b.Hash))
	})
	kept = kept[:min(len(kept), limit)]
	idf := func(term Term) float32 {
		return float32(1 + math.Log(float64(1+len(documents))/float64(1+term.Count)))
	}
	hashes := Map(kept, func(term Term) uint32 { return term.Hash })
	return newTFIDF(hashes, append(Map(kept, idf), idf(Term{Count: 1})))
}

func newTFIDF(hashes []uint32, idf []float32) *TFIDF {
	columns := make(map[uint32]int32, len(hashes))
	for i, hash := range hashes {
		columns[hash] = int32(i)
	}
	return &TFIDF{hashes, idf, columns}
}

// Columns returns the width of the vectors.
func (t *TFIDF) Columns() int { return len(t.hashes) }

// Vector weighs a bag. Terms without a column still count towards its length,
// so a text on a new topic gets a short vector and a cautious score.
func (t *TFIDF) Vector(terms Terms) Vector {
	vector := make(Vector, 0, len(terms))
	var squares float64
	for _, term := range terms {
		value := 1.0
		if term.Count > 1 {
			value += math.Log(float64(term.Count))
		}
		if column, known := t.columns[term.Hash]; known {
			value *= float64(t.idf[column])
			vector = append(vector, Entry{column, float32(value)})
		} else {
			value *= float64(t.idf[len(t.hashes)])
		}
		squares += value * value
	}
	length := float32(math.Sqrt(squares))
	for i := range vector {
		vector[i].Value /= length
	}
	return vector
}

// Shares splits the vector of a bag among the smaller bags that it is the sum
// of, each term in proportion to its counts.
func (t *TFIDF) Shares(whole Terms, pieces []Terms) []Vector {
	each := map[int32]float32{} // what one occurrence is worth, by column
	for _, entry := range t.Vector(whole) {
		each[entry.Column] = entry.Value
	}
	for _, term := range whole {
		if column, known := t.columns[term.Hash]; known {
			each[column] /= float32(term.Count)
		}
	}
	return Map(pieces, func(piece Terms) (share Vector) {
		for _, term := range piece {
			if column, known := t.columns[term.Hash]; known {
				share = append(share, Entry{column, each[column] * float32(term.Count)})
			}
		}
		return share
	})
}

// Blocks lays several bags of one item side by side, each with its own TFIDF.
type Blocks []*TFIDF

// FitBlocks fits a TFIDF of at most limit columns for each of the items' bags.
// There must be an item, and all must have as many bags.
func FitBlocks(items [][]Terms, limit int) Blocks {
	blocks := make(Blocks, len(items[0]))
	for b := range blocks {
		blocks[b] = FitTFIDF(Map(items, func(bags []Terms) Terms { return bags[b] }), limit)
	}
	return blocks
}

// Columns returns the width of the vectors.
func (blocks Blocks) Columns() int {
	columns := 0
	for _, block := range blocks {
		columns += block.Columns()
	}
	return columns
}

// Vector weighs each bag by its block.
func (blocks Blocks) Vector(bags []Terms) Vector {
	var vector Vector
	for b, block := range blocks {
		offset := int32(blocks[:b].Columns())
		for _, entry := range block.Vector(bags[b]) {
			vector = append(vector, Entry{offset + entry.Column, entry.Value})
		}
	}
	return vector
}
