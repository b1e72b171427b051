package main

import (
	"slices"
	"strings"

	"hearsay/thread"
)

// englishRumours gives the threads that have a veracity, for runs of subtask B.
func englishRumours(aside []thread.Thread, split string) (rumours []thread.Thread) {
	for _, t := range aside {
		if slices.Contains(thread.Veracities, t.Label) && !strings.HasPrefix(t.Corpus, "weibo") {
			t.Split = split
			rumours = append(rumours, t)
		}
	}
	return rumours
}

// scoredThreads gives the threads whose stances people labelled in our four classes, as a test split.
func scoredThreads(aside []thread.Thread) (scored []thread.Thread) {
	for _, t := range aside {
		if t.Corpus == covid {
			t.Split = thread.Test
			scored = append(scored, t)
		}
	}
	return scored
}
