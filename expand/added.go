package expand

import (
	"fmt"
	"slices"
	"strconv"

	"hearsay/thread"
)

// Thread lays a candidate out for a model: its context is an unlabelled source,
// and its text the labelled reply. The thread and the reply both get id.
func (k Kept) Thread(id string) thread.Thread {
	source := thread.Post{ID: id + "-context", Text: k.Context}
	reply := thread.Post{ID: id, Parent: source.ID, Text: k.Text, Stance: k.Stance}
	return thread.Thread{ID: id, Split: thread.Train, Posts: []thread.Post{source, reply}}
}

const judgeBatch = 8192

// Agreed keeps the candidates whose stance the judge predicts. The judge gets
// them in batches, without their labels, and returns the stance of each post id.
func Agreed(kept []Kept, judge func([]thread.Thread) (map[string]string, error)) ([]Kept, error) {
	var agreed []Kept
	number := 0
	for batch := range slices.Chunk(kept, judgeBatch) {
		threads := make([]thread.Thread, len(batch))
		for i, candidate := range batch {
			number++
			candidate.Stance = ""
			threads[i] = candidate.Thread("candidate-" + strconv.Itoa(number))
		}
		stances, err := judge(threads)
		if err != nil {
			return nil, err
		}
		for i, candidate := range batch {
			stance, answered := stances[threads[i].ID]
			if !answered {
				return nil, fmt.Errorf("the judge gave no stance for %s", threads[i].ID)
			}
			if stance == candidate.Stance {
				agreed = append(agreed, candidate)
			}
		}
	}
	return agreed, nil
}
