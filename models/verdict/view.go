package verdict

import (
	"math"
	"slices"

	"hearsay/models/bag"
	"hearsay/models/linear"
	"hearsay/thread"
)

// view is an example with what its signals have in common.
type view struct {
	Example
	source        thread.Post
	words         [][]string
	parents       []int
	medianMinutes float64 // of the replies' delays
}

func newView(example Example) *view {
	t := example.Thread
	if len(example.Stances) != len(t.Posts) {
		example.Stances = nil
	}
	if len(example.Entailments) != len(t.Posts) {
		example.Entailments = make([][]float64, len(t.Posts))
	}
	v := &view{example, t.Source(), linear.Map(t.Posts, bag.Words), t.Parents(), math.NaN()}
	delays := slices.DeleteFunc(linear.Map(t.Posts[1:], v.delay), math.IsNaN)
	if len(delays) > 0 {
		slices.Sort(delays)
		v.medianMinutes = delays[len(delays)/2]
	}
	return v
}

func (v *view) delay(post thread.Post) float64 { return linear.Minutes(v.source.Time, post.Time) }

// filter chooses replies by their index.
type filter func(v *view, post int) bool

func everyReply(*view, int) bool  { return true }
func direct(v *view, i int) bool  { return v.parents[i] == 0 }
func late(v *view, i int) bool    { return v.delay(v.Thread.Posts[i]) >= v.medianMinutes }
func linking(v *view, i int) bool { return linkWords.in(v.words[i]) }

// mean averages over the chosen replies that have words. It is NaN if there are none.
func (v *view) mean(among filter, value func(post int) float64) float64 {
	var sum, n float64
	for i := 1; i < len(v.words); i++ {
		if len(v.words[i]) > 0 && among(v, i) {
			sum += value(i)
			n++
		}
	}
	return sum / n
}
