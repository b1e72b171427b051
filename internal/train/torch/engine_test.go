//go:build libtorch

package torch

import (
	"slices"
	"sync"
	"testing"

	"github.com/sugarme/gotch/libtch"

	"hearsay/internal/train/torch/native"
)

func TestDropoutDrawsWhatLibtorchDraws(t *testing.T) {
	must(t, Backend{}.Train(7, func(s *Scope) {
		x := s.Floats(noise(0, 60*40), 60, 40)
		for _, x := range []Tensor{x, s.Transpose(x, 0, 1)} {
			theirs := s.call(func(out result) { libtch.AtgDropout(out, x.handle, 0.3, 1) })
			if !slices.Equal(s.Values(s.Dropout(x, 0.3)), s.Values(theirs)) {
				t.Errorf("the masks of shape %v differ", x.Shape())
			}
		}
	}))
}

func TestScopesSideBySideKeepTheirOwnRandomNumbers(t *testing.T) {
	dropped := func(b Backend, seed uint64) (values []float32) {
		err := b.Train(seed, func(s *Scope) {
			if threads := native.Threads(); b.OneCore && threads != 1 {
				t.Errorf("a scope on one core has %d threads", threads)
			}
			x := s.Floats(noise(0, 640), 640)
			for range 200 {
				values = append(values, s.Values(s.DropoutAdd(s.Dropout(x, 0.3), x, 0.3))...)
			}
		})
		if err != nil {
			t.Error(err)
		}
		return values
	}
	alone := kernels(t, FP32)
	beside := alone
	beside.OneCore = true
	var all sync.WaitGroup
	for seed := range uint64(8) {
		all.Go(func() {
			if !slices.Equal(dropped(beside, seed), dropped(alone, seed)) {
				t.Errorf("seed %d drops other values beside other scopes", seed)
			}
		})
	}
	all.Wait()
}
