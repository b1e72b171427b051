//go:build libtorch

package esim

import (
	"testing"

	"hearsay/internal/infer/backbone"
	"hearsay/models/nn"
	"hearsay/models/nn/nntest"
)

func TestESIMMatchesPyTorch(t *testing.T) {
	settings := nntest.Settings(t, backbone.RoBERTa)
	settings.Model = "esim"
	nntest.FormulaMatchesPyTorch(t, nntest.References(t)["esim"], settings, New, func(n nn.Network) nn.Batch {
		return n.Batches(nntest.ReferenceThreads()[0])[0]
	})
}
