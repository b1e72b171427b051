package backbone

import (
	"hearsay/chain"
	"hearsay/features"
	"hearsay/internal/config"
	"hearsay/preprocess"
	"hearsay/thread"
)

// Vocabulary is how a network reads a thread: its layout, its ordinary tokens, and those that it adds after them.
type Vocabulary struct {
	Layout chain.Layout
	Size   int // before the added tokens
	Added  []string
}

// NewVocabulary returns one of size tokens, with the features as further tokens.
// The backbone and the features may be nil.
func NewVocabulary(
	n config.Network, b *Backbone, size int, encode func(string) []int, set *features.Set,
) (v Vocabulary, err error) {
	v.Size, v.Layout = size, chain.Layout{
		Form: n.Layout, Slice: n.Slice, SliceSource: n.SliceSource, TailShare: n.TailShare,
		SourceTokens: n.SourceTokens, ReplyTokens: n.ReplyTokens, ChainTokens: n.ChainTokens, RowTokens: n.RowTokens,
	}
	if v.Layout.Normalise, err = preprocess.Named(n.Normalise); err != nil {
		return v, err
	}
	found := false
	if v.Layout.Encode = encode; b != nil {
		v.Layout.Start, v.Layout.End, found = b.Specials()
		v.Layout.Delimiter = v.Layout.End
	}
	if !found {
		v.Layout.Start, v.Layout.Delimiter, v.Layout.End = size, size+1, size+2
		v.Added = []string{"start", "delimiter", "classify"}
	}
	if b != nil && n.Model == "transformer" {
		v.Layout.Causal = b.Config.Causal
		v.Layout.ChainTokens = min(v.Layout.ChainTokens, b.Config.Positions-b.Config.FirstPosition)
	}
	if set == nil {
		return v, nil
	}
	first := size + len(v.Added)
	v.Added = append(v.Added, set.Tokens()...)
	v.Layout.Features = func(post thread.Post, depth int) []int {
		tokens := set.Of(post, depth)
		for i := range tokens {
			tokens[i] += first
		}
		return tokens
	}
	return v, set.Validate()
}
