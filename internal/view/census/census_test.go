package census

import (
	"strings"
	"testing"

	"hearsay/corpus"
	"hearsay/thread"
)

func TestSummary(t *testing.T) {
	one := func(split, label, stance string) thread.Thread {
		return thread.Thread{
			Split: split, Label: label, Posts: []thread.Post{{ID: "a", Text: "x", Stance: stance}, {ID: "b", Parent: "a"}},
		}
	}
	summary := Summarise(&corpus.Corpus{
		Threads: []thread.Thread{
			one(thread.Dev, thread.NonRumour, thread.Deny), one(thread.Train, thread.True, thread.Support),
		},
		Repairs:  map[string]int{"missing parent": 3},
		Warnings: []string{"cut\x1b short"},
	})
	var out strings.Builder
	if err := Write(&out, summary); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`2 threads, 4 posts

       threads  posts  support  deny  true  non-rumour
train        1      2        1     0     1           0
dev          1      2        0     1     0           1
all          2      4        1     1     1           1
`, "blank posts", "2\n", "missing parent      3", `warning: cut\u001b short`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is missing in:\n%s", want, &out)
		}
	}
}
