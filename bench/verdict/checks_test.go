//go:build libtorch

package main

import (
	"slices"
	"testing"

	"hearsay/corpus"
	"hearsay/thread"
)

func TestNoCheckTrainsOnAnEventThatItScores(t *testing.T) {
	story := func(id, from, platform, event, text string) thread.Thread {
		return thread.Thread{
			ID: id, Corpus: from, Platform: platform, Event: event, Posts: []thread.Post{{ID: id, Text: text}},
		}
	}
	own := []thread.Thread{
		story("1", "own", "twitter", "ferry", "Harbour ferry capsized"),
		story("2", "own", "reddit", "comet", "Green comet tonight"),
	}
	extra := []thread.Thread{
		story("3", corpus.PHEME, "twitter", "ferry", "Passengers swim ashore"),
		story("4", "other", "twitter", "zoo", "Lion escaped downtown"),
	}
	checks := newChecks(own, extra, []int{0, 1})
	if len(checks) != 4 {
		t.Fatalf("%d checks, want 4", len(checks))
	}
	for _, c := range checks {
		for _, s := range c.splits {
			if len(s.train) == 0 {
				t.Errorf("%s trains on nothing", c.name)
			}
			for _, held := range s.held {
				if slices.ContainsFunc(s.train, func(one thread.Thread) bool { return one.Event == held.Event }) {
					t.Errorf("%s trains on %s", c.name, held.Event)
				}
			}
		}
	}
}
