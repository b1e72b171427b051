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

// Row is one class in the paper's table 1. Shares are of all classes together.
type Row struct {
	Class         string  `json:"class"`
	Original      int     `json:"original"`
	OriginalShare float64 `json:"original_share"`
	Added         int     `json:"added"`
	Sum           int     `json:"sum"`
	SumShare      float64 `json:"sum_share"`
}

// Table counts the labelled training posts before and after expansion, in the
// order of thread.Stances.
func Table(train []thread.Thread, added []Kept) []Row {
	before, extra := map[string]int{}, map[string]int{}
	labelled := 0
	for _, t := range train {
		for _, post := range t.Posts {
			if post.Stance != "" && !post.StandIn {
				before[post.Stance]++
				labelled++
			}
		}
	}
	for _, candidate := range added {
		extra[candidate.Stance]++
	}
	rows := make([]Row, len(thread.Stances))
	for i, class := range thread.Stances {
		sum := before[class] + extra[class]
		rows[i] = Row{
			Class:         class,
			Original:      before[class],
			OriginalShare: float64(before[class]) / float64(max(labelled, 1)),
			Added:         extra[class],
			Sum:           sum,
			SumShare:      float64(sum) / float64(max(labelled+len(added), 1)),
		}
	}
	return rows
}
