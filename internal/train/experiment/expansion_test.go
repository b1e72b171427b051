package experiment

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"hearsay/expand"
	"hearsay/internal/model"
	"hearsay/thread"
)

func TestMingleSpreadsEveryAddedExampleOnce(t *testing.T) {
	numbered := func(prefix string, count int) []thread.Thread {
		threads := make([]thread.Thread, count)
		for i := range threads {
			threads[i].ID = fmt.Sprintf("%s%02d", prefix, i)
		}
		return threads
	}
	for _, count := range []int{0, 3, 10, 47} {
		var own, added []string
		run, longest := 0, 0
		for _, one := range mingle(numbered("own", 10), numbered("added", count), 1) {
			if strings.HasPrefix(one.ID, "own") {
				own, run = append(own, one.ID), 0
			} else {
				added, run = append(added, one.ID), run+1
			}
			longest = max(longest, run)
		}
		if len(own) != 10 || !slices.IsSorted(own) || longest != (count+9)/10 || count >= 10 && slices.IsSorted(added) {
			t.Errorf("%d added: own %v, added %v, at most %d together", count, own, added, longest)
		}
		if slices.Sort(added); len(added) != count || len(slices.Compact(added)) != count {
			t.Errorf("%d added, but got %v", count, added)
		}
	}
}

func TestExpansionTable(t *testing.T) {
	train := []thread.Thread{{Posts: []thread.Post{{Stance: thread.Support}, {}, {Stance: thread.Comment}}}}
	added := make([]expand.Kept, 2)
	added[0].Stance, added[1].Stance = thread.Support, thread.Query
	want := []model.ExpandedClass{
		{Class: thread.Support, Original: 1, OriginalShare: 0.5, Added: 1, Sum: 2, SumShare: 0.5},
		{Class: thread.Deny},
		{Class: thread.Query, Added: 1, Sum: 1, SumShare: 0.25},
		{Class: thread.Comment, Original: 1, OriginalShare: 0.5, Sum: 1, SumShare: 0.25},
	}
	if got := expansionTable(train, added); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
