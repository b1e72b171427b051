package main

import (
	"testing"

	"hearsay/bench/readings"
	"hearsay/internal/crowd"
	"hearsay/thread"
)

func TestPeoplesStancesReplaceTheModelsInACopy(t *testing.T) {
	read := func(label string) readings.Read {
		invented := thread.Thread{Posts: []thread.Post{{ID: "1"}, {ID: "2", Parent: "1", Stance: label}}}
		comments := [][]float64{{0, 0, 0, 1}, {0, 0, 0, 1}}
		return readings.Read{Thread: invented, Reading: thread.Reading{Posts: crowd.Posts(invented, comments, nil)}}
	}
	all := []readings.Read{read(""), read(thread.Deny)}
	got := corrected(all)
	if len(got) != 1 || got[0].Reading.Posts[1].Stance != thread.Deny || all[1].Reading.Posts[1].Stance != thread.Comment {
		t.Errorf("%+v became %+v", all, got)
	}
}
