package main

import (
	"testing"

	"hearsay/models/verdict"
	"hearsay/thread"
)

func TestNoVariantTrainsOnAnEventThatItScores(t *testing.T) {
	story := func(id, event, text string) verdict.Example {
		return verdict.Example{Thread: thread.Thread{ID: id, Event: event, Posts: []thread.Post{{ID: id, Text: text}}}}
	}
	all := corpora{
		"held":  {story("1", "ferry", "Harbour ferry capsized"), story("2", "comet", "Green comet tonight")},
		"other": {story("3", "ferry", "Passengers swim ashore"), story("4", "zoo", "Lion escaped downtown")},
	}
	if others := all.others("held"); len(others) != 1 || others[0].Thread.ID != "4" {
		t.Errorf("it trains on %+v, want the lion alone", others)
	}
}
