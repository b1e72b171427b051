//go:build libtorch

package nn

import (
	"hearsay/internal/train/torch"
	"hearsay/models/reader"
)

// wordScale is the size of an entry of GloVe, which recurrent networks expect.
// A transformer's table is several times smaller, as a LayerNorm follows it.
const wordScale = 0.4

// freshScale is that of vectors learnt from scratch. It is small, so that a word that training never met says nothing.
const freshScale = 0.01

// NewWordTable builds the embedding of a network that has no backbone.
func NewWordTable(b Builder, r *reader.Reader) (e Embedding) {
	b.Head = true // a word is met in few steps, so it may need a rate of its own
	rows, scale := b, wordScale
	if e.fixed = b.FixedWords; b.WordRate > 0 && !e.fixed {
		e.touched = torch.NewTouchedRows(&b.Weights.Keeper)
		rows.touched = e.touched
	}
	switch {
	case r.Backbone == nil:
		width := r.Fitted.WordWidth
		e.Table = rows.Learned("words", []int{r.Size, width}, func(s *torch.Scope) torch.Tensor {
			return s.Floats(r.WordVectors, r.Size, width)
		})
	case b.WordWidth > 0:
		e.Table, scale = rows.Normal("words", freshScale, r.Size, b.WordWidth), freshScale
	default:
		width := r.Backbone.Config.Width
		e.Table = rows.Learned("words", []int{r.Size, width}, func(s *torch.Scope) torch.Tensor {
			table := s.Load(b.Pretrained, r.Backbone.Config.WordTable, r.Size, width)
			meanSize := s.Values(s.Sum(s.Sum(s.Abs(table), 1), 0))[0] / float32(r.Size*width)
			return s.Scale(table, 0.8*wordScale/float64(meanSize)) // E|x| of a normal is 0.8 σ
		})
	}
	if len(r.Added) > 0 {
		e.Added = b.Normal("added_tokens", scale, len(r.Added), e.Table.Size(1))
	}
	return e
}
