package distil

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"hearsay/internal/train/learner"
	"hearsay/thread"
)

// inventedForest has threads of random shape, in which some posts have a label and some no text.
func inventedForest(seed uint64) (threads []*thread.Thread) {
	random := rand.New(rand.NewPCG(seed, 1))
	for number := range 12 {
		var posts []thread.Post
		for i := range 1 + random.IntN(60) {
			post := thread.Post{ID: fmt.Sprint(i), Text: "an invented post"}
			if i > 0 {
				post.Parent = fmt.Sprint(random.IntN(i))
			}
			if kind := random.IntN(10); kind == 0 && number%2 == 0 {
				post.Stance = thread.Deny
			} else if kind == 1 {
				post.Text = ""
			}
			posts = append(posts, post)
		}
		threads = append(threads, &thread.Thread{ID: fmt.Sprint(number), Posts: thread.Repair("0", posts, map[string]int{})})
	}
	return threads
}

func TestTheLimitOnUnlabelledPostsKeepsTreesAndLabels(t *testing.T) {
	count := func(threads []*thread.Thread) (labelled, texts int) {
		for _, one := range threads {
			for i, post := range one.Posts {
				if i > 0 && !slices.ContainsFunc(one.Posts[:i], func(p thread.Post) bool { return p.ID == post.Parent }) {
					t.Errorf("post %s of thread %s has lost its parent", post.ID, one.ID)
				}
				if post.Stance != "" {
					labelled++
				}
				if hasText(post) {
					texts++
				}
			}
		}
		return labelled, texts
	}
	for seed := range uint64(20) {
		labelled, all := count(inventedForest(seed))
		least, _ := limitUnlabelled(inventedForest(seed), 1)
		for limit, want := range map[int]int{0: all, 2: least + 1, 150: min(least+149, all), 1 << 20: all} {
			threads := inventedForest(seed)
			posts, unlabelled := limitUnlabelled(threads, limit)
			if kept, texts := count(threads); kept != labelled || texts != want || posts != want || unlabelled != want-kept {
				t.Errorf("seed %d, limit %d: %d labels and %d texts, counted as %d; want %d and %d",
					seed, limit, kept, texts, posts, labelled, want)
			}
		}
	}
}

func TestALessonMixesTheTeacherWithTheLabels(t *testing.T) {
	one := thread.Thread{Claim: new(true), Posts: []thread.Post{
		{}, {Stance: thread.Deny, Basis: thread.BasisNone}, {Basis: thread.BasisWitness},
	}}
	even := []float32{0.25, 0.25, 0.25, 0.25}
	answer := Answer{Stances: [][]float32{even, even, even}, Bases: [][]float32{nil, even, nil}, Claim: new(0.5)}
	for post, want := range []learner.Lesson{
		{Classes: even, Claim: []float32{0.25, 0.75}},
		{Classes: []float32{0.125, 0.625, 0.125, 0.125}, Basis: []float32{0.125, 0.125, 0.125, 0.625}},
		{Classes: even, Basis: []float32{1, 0, 0, 0}},
	} {
		if got := lessonOf(one, post, answer, thread.Stances, 0.5); !reflect.DeepEqual(got, want) {
			t.Errorf("post %d: got %v, want %v", post, got, want)
		}
	}
}
