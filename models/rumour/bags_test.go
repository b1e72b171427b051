//go:build libtorch

package rumour

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"hearsay/internal/infer/backbone"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
	"hearsay/models/nn/nntest"
	"hearsay/thread"
)

func TestMaxRowsOfAnEmptyGroupIsZero(t *testing.T) {
	check(t, torch.Backend{}.Run(func(s *torch.Scope) {
		got := s.Values(maxRows(s, s.Floats([]float32{-1, -4, -3, -2, 5, 6}, 3, 2), [][]int{{0, 1}, nil, {2, 0, 2}}))
		if want := []float32{-1, -2, 0, 0, 5, 6}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}))
}

// randomTree has its posts in depth-first order.
func randomTree(id string, posts int, random *rand.Rand) thread.Thread {
	parents, path := []int{-1}, []int{0}
	for post := 1; post < posts; post++ {
		path = path[:1+random.IntN(len(path))]
		parents, path = append(parents, path[len(path)-1]), append(path, post)
	}
	one := nntest.Tree(id, parents, nn.Shuffled([]string{"1 2", "3", "", "4 5 6", "7 7", "8 9 10 11"}, random))
	for i := range one.Posts {
		one.Posts[i].Time = time.Unix(60*random.Int64N(2000), 0)
	}
	return one
}

func TestABaselineReadsAThreadInABatchAsItDoesAlone(t *testing.T) {
	settings, random := nntest.Settings(t, backbone.RoBERTa), rand.New(rand.NewPCG(1, 2))
	settings.Layers, settings.Batch = 2, 100
	threads := map[string]thread.Thread{}
	var all []thread.Thread
	for _, posts := range []int{1, 2, 3, 9, 30, planPosts + 1} {
		all = append(all, randomTree(fmt.Sprint(posts, "-"), posts, random))
		threads[all[len(all)-1].ID] = all[len(all)-1]
	}
	for _, settings.Model = range []string{"gru", "rvnn-down", "rvnn-up", "plan"} {
		m := nntest.FromFormula(t, settings, constructors[settings.Model])
		together := m.Network.TrainingBatches(all)(random)[0]
		check(t, m.Backend.Run(func(s *torch.Scope) {
			logits := slices.Collect(slices.Chunk(s.Values(together.Forward(s).Logits), len(thread.Veracities)))
			for i, target := range together.Targets {
				alone := s.Values(m.Network.Batches(threads[target.ID])[0].Forward(s).Logits)
				if off := nntest.LargestDifference(logits[i], alone); !(off < 1e-3) {
					t.Errorf("%s, thread %s: off by %g", settings.Model, target.ID, off)
				}
			}
		}))
	}
}
