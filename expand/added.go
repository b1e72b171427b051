package expand

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"hearsay/submission"
	"hearsay/thread"
)

func postID(place int) string { return "expansion-" + strconv.Itoa(place) }

// Threads lays candidates out for a model: a context is an unlabelled source, and a text its labelled reply.
// Neighbours with one context share a thread, so that a passage is read once for all its questions.
func Threads(kept []Kept) []thread.Thread {
	var threads []thread.Thread
	for i, k := range kept {
		id := postID(i)
		if i == 0 || k.Context != kept[i-1].Context {
			source := thread.Post{ID: id + "-context", Text: k.Context}
			threads = append(threads, thread.Thread{ID: id, Split: thread.Train, Posts: []thread.Post{source}})
		}
		last := &threads[len(threads)-1]
		last.Posts = append(last.Posts, thread.Post{ID: id, Parent: last.Posts[0].ID, Text: k.Text, Stance: k.Stance})
	}
	return threads
}

// Judge predicts the stances of posts. It gets them in batches, without their labels.
type Judge func([]thread.Thread) (submission.Probabilities, error)

const judgeBatch = 8192

// Choose keeps, in their order, the candidates that the judge finds likeliest to have their stance, as many as wanted
// names for it. Of a stance that has no number there, it keeps those that the judge predicts. It also counts the
// chosen ones that the judge predicts.
func Choose(kept []Kept, wanted map[string]int, judge Judge) (chosen []Kept, agreed int, err error) {
	opinions, err := judgeAll(kept, judge)
	if err != nil {
		return nil, 0, err
	}
	byStance := map[string][]int{}
	for i, k := range kept {
		if wanted[k.Stance] > 0 || opinions[i].agrees {
			byStance[k.Stance] = append(byStance[k.Stance], i)
		}
	}
	var places []int
	for stance, own := range byStance {
		slices.SortStableFunc(own, func(a, b int) int {
			return cmp.Compare(opinions[b].probability, opinions[a].probability)
		})
		places = append(places, own[:min(len(own), cmp.Or(wanted[stance], len(own)))]...)
	}
	slices.Sort(places)
	for _, place := range places {
		if chosen = append(chosen, kept[place]); opinions[place].agrees {
			agreed++
		}
	}
	return chosen, agreed, nil
}

// opinion is what the judge makes of a candidate's own stance.
type opinion struct {
	probability float64
	agrees      bool
}

func judgeAll(kept []Kept, judge Judge) ([]opinion, error) {
	opinions := make([]opinion, 0, len(kept))
	for batch := range slices.Chunk(kept, judgeBatch) {
		unlabelled := slices.Clone(batch)
		for i := range unlabelled {
			unlabelled[i].Stance = ""
		}
		predicted, err := judge(Threads(unlabelled))
		if err != nil {
			return nil, err
		}
		labels := predicted.Labels()
		for i, k := range batch {
			item, answered := predicted.Items[postID(i)]
			if !answered {
				return nil, fmt.Errorf("the judge gave no stance for %q", k.Text)
			}
			one := opinion{agrees: labels[postID(i)] == k.Stance}
			if class := slices.Index(predicted.Classes, k.Stance); class >= 0 {
				one.probability = item.P[class]
			}
			opinions = append(opinions, one)
		}
	}
	return opinions, nil
}
