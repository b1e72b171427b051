//go:build libtorch

package rumour

import (
	"math/rand/v2"
	"slices"
	"testing"

	"hearsay/models/nn/nntest"
)

func TestASampleIsFairAndHangsFromTheNearestAncestors(t *testing.T) {
	const draws, replies = 2000, 3
	parents := []int{-1, 0, 1, 2, 1, 0, 5, 0, 7}
	whole := readThread{Thread: nntest.Tree("a", parents, []string{"text"})}
	for i := range parents {
		whole.tokens = append(whole.tokens, []int{i})
	}
	random, drawn := rand.New(rand.NewPCG(1, 2)), make([]int, len(parents))
	for range draws {
		kept := whole.sample(replies, random)
		posts := slices.Concat(kept.tokens...)
		if len(posts) != 1+replies || posts[0] != 0 {
			t.Fatalf("kept the posts %v", posts)
		}
		for i, parent := range kept.Parents()[1:] {
			post := posts[i+1]
			want := parents[post]
			for !slices.Contains(posts, want) {
				want = parents[want]
			}
			if drawn[post]++; posts[parent] != want || kept.Posts[i+1].ID != whole.Posts[post].ID {
				t.Fatalf("among %v, post %d hangs from %d, want %d", posts, post, posts[parent], want)
			}
		}
	}
	if mean := draws * replies / (len(parents) - 1); slices.Min(drawn[1:]) < mean-80 || slices.Max(drawn) > mean+80 {
		t.Errorf("the replies were drawn %v times, want about %d each", drawn[1:], mean)
	}
}
