package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"hearsay/bench/readings"
	"hearsay/internal/match"
	"hearsay/internal/match/story"
	"hearsay/thread"
)

// judged is a thread's truth, with the reading that gives its verdict: its own, or its story's.
type judged struct {
	label string
	thread.Reading
}

// verdicts groups the threads that `make verdict` read, corpus by corpus, and gives each its story's verdict.
func verdicts(ctx context.Context, args []string) error {
	corpora := map[string][]readings.Read{}
	for _, part := range args[1:] {
		read, err := readings.OfPart(ctx, args[0], part)
		if err != nil {
			return err
		}
		for _, one := range read {
			corpora[one.Group()] = append(corpora[one.Group()], one)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(corpora)) {
		alone, pooled, err := inStories(ctx, corpora[name])
		if err != nil {
			return err
		}
		fmt.Printf("%s, %d threads in stories\n  alone:  %s\n  pooled: %s\n", name, len(alone), record(alone), record(pooled))
	}
	return nil
}

// inStories leaves out the threads that stand alone, whose verdict stays as it is.
func inStories(ctx context.Context, read []readings.Read) (alone, pooled []judged, err error) {
	var texts []string
	for _, one := range read {
		texts = append(texts, one.Thread.Source().Text)
	}
	claims, err := embed(ctx, match.Post, texts)
	if err != nil {
		return nil, nil, err
	}
	groups, err := group(ctx, claims)
	for _, places := range slices.DeleteFunc(groups, func(places []int) bool { return len(places) < 2 }) {
		var members []thread.Reading
		for _, place := range places {
			members = append(members, read[place].Reading)
		}
		whole := story.Pool(members).Pooled
		for _, place := range places {
			label := read[place].Truth()
			alone, pooled = append(alone, judged{label, read[place].Reading}), append(pooled, judged{label, whole})
		}
	}
	return alone, pooled, err
}

func record(all []judged) string {
	var settled, wrong, alarms int
	doubts := map[string][]float64{}
	for _, j := range all {
		doubts[j.label] = append(doubts[j.label], j.Probabilities[thread.False]-j.Probabilities[thread.True])
		switch {
		case j.label == thread.NonRumour && j.Veracity == thread.False:
			alarms++
		case (j.label == thread.True || j.label == thread.False) && j.Veracity != thread.Unverified:
			if settled++; j.Veracity != j.label {
				wrong++
			}
		}
	}
	truths, falsehoods := doubts[thread.True], doubts[thread.False]
	return fmt.Sprintf("%d true and %d false, AUC %.2f, %d settled, %d wrongly; %d of %d ordinary posts called false",
		len(truths), len(falsehoods), auc(falsehoods, truths), settled, wrong, alarms, len(doubts[thread.NonRumour]))
}

// auc is the chance that one of high is above one of low, with a tie as a half.
func auc(high, low []float64) float64 {
	halves := 0
	for _, h := range high {
		for _, l := range low {
			halves += 1 + cmp.Compare(h, l)
		}
	}
	return float64(halves) / float64(2*len(high)*len(low))
}
