//go:build libtorch

package transformer

import (
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
	"hearsay/thread"
)

// postHead turns a transformer's vector of a post, or of a thread, into its classes.
type postHead struct {
	classes      nn.Dense
	sourceBias   torch.Tensor
	corpora      []string
	corpusBiases []torch.Tensor // corpora draw the lines between classes in different places
	basis, claim nn.Dense       // may be absent
}

func (h postHead) apply(s *torch.Scope, x torch.Tensor, in input) nn.Output {
	logits := s.Add(h.classes.Apply(s, x), s.Mul(s.Floats(in.isSource, len(in.targets), 1), h.sourceBias))
	if in.corpora != nil {
		classes := logits.Size(1)
		biases := s.Cat(0, append([]torch.Tensor{s.Zeros(classes)}, h.corpusBiases...)...)
		logits = s.Add(logits, s.Rows(s.Reshape(biases, len(h.corpora)+1, classes), in.corpora))
	}
	out := nn.Output{Logits: logits}
	if h.basis.Weight.Defined() {
		out.Basis = h.basis.Apply(s, x)
	}
	if h.claim.Weight.Defined() {
		out.Claim = h.claim.Apply(s, x)
	}
	return out
}

func newPostHead(b nn.Builder, width, classes int, corpora []string) postHead {
	b.Head = true
	b = b.Under("head")
	h := postHead{classes: nn.NewDense(b, width, classes), sourceBias: b.Zeros("source_bias", classes), corpora: corpora}
	for _, name := range corpora {
		h.corpusBiases = append(h.corpusBiases, b.Zeros("corpus_bias."+name, classes))
	}
	if b.BasisWeight > 0 {
		h.basis = nn.NewDense(b.Under("basis"), width, len(thread.Bases))
	}
	if b.ClaimWeight > 0 {
		h.claim = nn.NewDense(b.Under("claim"), width, 2)
	}
	return h
}
