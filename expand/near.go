package expand

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"hearsay/preprocess"
	"hearsay/thread"
)

// Options sets the distance filter.
type Options struct {
	SameClass bool    // compare a candidate only with posts of its stance
	Limit     float64 // keep what is nearer than this; the paper has 0.7
	Tighten   bool    // lower the limit for some sets, as the paper's code does
}

func (o Options) limit(candidate Candidate) float64 {
	switch {
	case !o.Tighten:
	case candidate.Origin == sentiment140 && candidate.Stance == thread.Support:
		return min(o.Limit, 0.58)
	case candidate.Origin == sentiment140, candidate.Origin == coqa:
		return min(o.Limit, 0.65)
	case candidate.Origin == squad:
		return min(o.Limit, 0.6)
	}
	return o.Limit
}

// class names the posts that a stance is compared with.
func (o Options) class(stance string) string {
	if o.SameClass {
		return stance
	}
	return ""
}

// Kept is a candidate that passed the distance filter.
type Kept struct {
	Candidate
	Nearest  string  `json:"nearest"` // a training post's id
	Distance float64 `json:"distance"`
}

const searchBatch = 2048

// Near reads the candidates at paths and keeps, in their order, those near a
// training post. The distance is the edit distance between normalised texts,
// over the longer one's length.
func Near(ctx context.Context, paths []string, train []thread.Thread, options Options) ([]Kept, Counts, error) {
	if valid := options.Limit > 0 && options.Limit <= 1; !valid {
		return nil, Counts{}, fmt.Errorf("the distance limit is %v; it must be above 0 and at most 1", options.Limit)
	}
	indexes := newIndexes(originals(train, options))
	var kept [][]Kept // in pieces, since growing one large slice takes twice its memory
	var batch []Candidate
	far := 0
	flush := func() error {
		near := search(ctx, batch, indexes, options)
		kept, far, batch = append(kept, near), far+len(batch)-len(near), batch[:0]
		return ctx.Err()
	}
	counts, err := Read(ctx, paths, func(candidate Candidate) error {
		if batch = append(batch, candidate); len(batch) < searchBatch {
			return nil
		}
		return flush()
	})
	if err == nil {
		err = flush()
	}
	if err != nil {
		return nil, Counts{}, err
	}
	if far > 0 {
		counts.Skipped[tooFar] = far
	}
	return slices.Concat(kept...), counts, nil
}

func originals(train []thread.Thread, options Options) map[string][]original {
	classes := map[string][]original{}
	for _, t := range train {
		for _, post := range t.Posts {
			if !post.StandIn && !post.Blank() {
				class := options.class(post.Stance)
				classes[class] = append(classes[class], original{id: post.ID, text: preprocess.Paper(post.Text)})
			}
		}
	}
	return classes
}

func newIndexes(classes map[string][]original) map[string]index {
	indexes := map[string]index{}
	for class, posts := range classes {
		indexes[class] = newIndex(posts)
	}
	return indexes
}

// search spreads a batch over the cores.
func search(ctx context.Context, batch []Candidate, indexes map[string]index, options Options) []Kept {
	matches := make([]match, len(batch))
	workers := runtime.GOMAXPROCS(0)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			var s searcher
			for i := worker; i < len(batch) && ctx.Err() == nil; i += workers {
				index := indexes[options.class(batch[i].Stance)]
				matches[i], _ = s.nearest(index, preprocess.Paper(batch[i].Text), options.limit(batch[i]))
			}
		})
	}
	group.Wait()
	var kept []Kept
	for i, nearest := range matches {
		if nearest.post != nil {
			kept = append(kept, Kept{Candidate: batch[i], Nearest: nearest.post.id, Distance: nearest.distance})
		}
	}
	return slices.Clone(kept)
}
