//go:build libtorch

package models

import (
	"slices"

	"hearsay/chain"
	"hearsay/internal/torch"
	"hearsay/internal/train/learner"
	"hearsay/thread"
)

// postHead turns a transformer's vector of a post, or of a thread, into its classes.
type postHead struct {
	classes      dense
	sourceBias   torch.Tensor
	corpora      []string
	corpusBiases []torch.Tensor // corpora draw the lines between classes in different places
	basis, claim dense          // may be absent
}

func (h postHead) apply(s *torch.Scope, x torch.Tensor, in input) output {
	logits := s.Add(h.classes.apply(s, x), s.Mul(s.Floats(in.isSource, len(in.targets), 1), h.sourceBias))
	if in.corpora != nil {
		classes := logits.Size(1)
		biases := s.Cat(0, append([]torch.Tensor{s.Zeros(classes)}, h.corpusBiases...)...)
		logits = s.Add(logits, s.Rows(s.Reshape(biases, len(h.corpora)+1, classes), in.corpora))
	}
	out := output{logits: logits}
	if h.basis.weight.Defined() {
		out.basis = h.basis.apply(s, x)
	}
	if h.claim.weight.Defined() {
		out.claim = h.claim.apply(s, x)
	}
	return out
}

func newPostHead(b builder, width, classes int, corpora []string) postHead {
	b.head = true
	b = b.under("head")
	h := postHead{classes: newDense(b, width, classes), sourceBias: b.zeros("source_bias", classes), corpora: corpora}
	for _, name := range corpora {
		h.corpusBiases = append(h.corpusBiases, b.zeros("corpus_bias."+name, classes))
	}
	if b.BasisWeight > 0 {
		h.basis = newDense(b.under("basis"), width, len(thread.Bases))
	}
	if b.ClaimWeight > 0 {
		h.claim = newDense(b.under("claim"), width, 2)
	}
	return h
}

// basisOf and claimOf give a target's class in a further head, or -1 where it has none.
func basisOf(target chain.Target) int { return slices.Index(thread.Bases, target.Basis) }

func claimOf(target chain.Target) int { return learner.ClaimClass(target.Claim) }
