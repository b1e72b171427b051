//go:build libtorch

package rumour

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"hearsay/chain"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
	"hearsay/models/nn/nntest"
	"hearsay/thread"
)

var constructors = map[string]nntest.Constructor{
	"clahi": NewClaHi, "bigcn": NewBiGCN, "gru": NewGRURNN,
	"rvnn-down": NewTopDownRvNN, "rvnn-up": NewBottomUpRvNN, "plan": NewPLAN,
}

func TestNetworksMatchPyTorch(t *testing.T) {
	untested := maps.Clone(constructors)
	for name, want := range nntest.References(t) {
		settings, words := nntest.Settings(t, backbone.RoBERTa), strings.Fields(name)
		if settings.Model = words[0]; constructors[settings.Model] == nil {
			continue
		}
		if delete(untested, settings.Model); len(words) > 1 {
			settings.Graph, settings.Claim = words[1], words[2]
			settings.GraphAttention, settings.EventAttention = words[3] == "true", words[4] == "true"
		}
		t.Run(name, func(t *testing.T) {
			nntest.FormulaMatchesPyTorch(t, want, settings, constructors[settings.Model], func(n nn.Network) (b nn.Batch) {
				for random := rand.New(rand.NewPCG(1, 1)); len(b.Targets) < 2 || b.Targets[0].ID != "a"; {
					b = n.TrainingBatches(nntest.ReferenceThreads())(random)[0] // until both come, in order
				}
				return b
			})
		})
	}
	if len(untested) > 0 {
		t.Errorf("%v have no reference", slices.Sorted(maps.Keys(untested)))
	}
}

func TestExplanationCoversAViralPost(t *testing.T) {
	const replies = 5000
	settings := nntest.Settings(t, backbone.RoBERTa)
	settings.Model = "clahi"
	viral := nntest.Tree("v", append([]int{-1}, make([]int, replies)...), []string{"1 2", "3", "4 5 6", "7"})
	m := nntest.FromFormula(t, settings, constructors[settings.Model])
	b := m.Network.Batches(viral)[0]
	check(t, m.Backend.Train(1, func(s *torch.Scope) { s.Backward(s.Sum(s.Reshape(b.Forward(s).Logits, -1), 0)) }))
	e := must(m.Network.(*clahi).Explain(m.Backend, viral))
	if len(e.Replies) != explainedReplies || len(e.Neighbours) != replies+1 {
		t.Errorf("%d replies and %d posts with neighbours", len(e.Replies), len(e.Neighbours))
	}
}

func TestAttentionWeightsOfAPostSumToOne(t *testing.T) {
	settings, one := nntest.Settings(t, backbone.RoBERTa), nntest.ReferenceThreads()[0]
	settings.Model = "clahi"
	m := nntest.FromFormula(t, settings, constructors[settings.Model])
	n, g := m.Network.(*clahi), chain.NewGraph([]thread.Thread{one}, settings.Graph)
	check(t, m.Backend.Run(func(s *torch.Scope) {
		attention, sum := n.forward(s, n.posts.encode(s, []readThread{n.posts.read(one)}), g).attention, 0.0
		for _, neighbour := range []int{0, 1, 2, 3, 4, 5, 7} { // of post 1: its parent, replies, siblings and itself
			sum += attention.weight(1, neighbour)
		}
		if math.Abs(sum-1) > 1e-5 {
			t.Errorf("they sum to %g", sum)
		}
	}))
}

// The states themselves are checked against PyTorch, in ESIM.
func TestASummedPostIsItsStatesOverTheRootOfTheirNumber(t *testing.T) {
	settings := nntest.Settings(t, backbone.RoBERTa)
	settings.Model, settings.PostPooling = "clahi", "sum"
	m := nntest.FromFormula(t, settings, constructors[settings.Model])
	posts := m.Network.(*clahi).posts
	read := posts.read(nntest.ReferenceThreads()[0])
	check(t, m.Backend.Run(func(s *torch.Scope) {
		all := posts.encode(s, []readThread{read})
		for i, tokens := range read.tokens {
			inputs, rows := posts.words.Distinct(s, [][]int{tokens})
			want := s.Scale(s.Sum(posts.lstm.States(s, inputs, rows), 0), 1/math.Sqrt(float64(len(tokens))))
			if off := nntest.LargestDifference(s.Values(s.Rows(all, []int{i})), s.Values(want)); !(off < 1e-5) {
				t.Errorf("post %d is off by %g", i, off)
			}
		}
	}))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
