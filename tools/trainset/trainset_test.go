package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hearsay/corpus"
	"hearsay/thread"
)

// invented gives threads that each have a topic of their own, and a denial that names it.
func invented() (threads []thread.Thread) {
	for i := range leastThreads {
		id, topic := fmt.Sprint(i), strings.Repeat("a", i+1)+" "+strings.Repeat("b", i+1)
		threads = append(threads, thread.Thread{ID: id, Corpus: "written", Claim: new(true), Posts: []thread.Post{
			{ID: id, Text: "The " + topic + " is shut", Stance: thread.Support},
			{ID: id + "r", Parent: id, Text: "No, I have just been to the " + topic + " today", Stance: thread.Deny},
			{ID: id + "s", Parent: id, Text: "Fake", Stance: thread.Deny},
		}})
	}
	return threads
}

func TestOnlyRepliesThatNameTheirTopicAreMovedAndBecomeComments(t *testing.T) {
	moved := 0
	for _, host := range movedAlone(invented(), 1) {
		topic := strings.TrimSuffix(strings.TrimPrefix(host.Source().Text, "The"), "is shut")
		for _, reply := range host.Posts[1:] {
			if moved++; reply.Stance != thread.Comment || reply.Text == "Fake" || strings.Contains(reply.Text, topic) {
				t.Errorf("%+v was moved under %q", reply, host.Source().Text)
			}
		}
	}
	if moved != leastThreads {
		t.Errorf("%d replies were moved, want %d", moved, leastThreads)
	}
}

func TestOurLabelsReplaceACorpussAndSurviveWriting(t *testing.T) {
	ours := labels{{"0", "0s"}: {thread.Support, thread.BasisNone, ""}}
	path := filepath.Join(t.TempDir(), "one.jsonl")
	if err := write(path, []thread.Thread{labelledPart(ours.apply(invented()[0]))}); err != nil {
		t.Fatal(err)
	}
	read, err := corpus.Read(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	if posts := read.Threads[0].Posts; len(posts) != 2 || posts[0].Stance != "" || posts[1].Stance != thread.Support {
		t.Errorf("got %+v, want the source with no label, and one support", posts)
	}
}

func TestAThreadThatIsSetAsideIsNeverTrainedOn(t *testing.T) {
	data := t.TempDir()
	threads := filepath.Join(data, "threads.jsonl")
	const labelled = "corpus\tthread\tpost\tstance\tbasis\tclaim\tclose\nc\t0\t0r\tdeny\t\t\t\nc\t1\t1r\tdeny\t\t\t\n"
	if err := errors.Join(
		write(threads, invented()[:2]),
		os.WriteFile(filepath.Join(data, "model-labelled.tsv"), []byte(labelled), 0o666),
		os.WriteFile(filepath.Join(data, "set-aside.tsv"), []byte("corpus\tthread\tpart\nc\t1\ttest\n"), 0o666),
	); err != nil {
		t.Fatal(err)
	}
	files, err := readReal(t.Context(), data, 1, []string{threads})
	if err != nil {
		t.Fatal(err)
	}
	if trained, aside := files["written"], files["test"]; len(trained) != 1 || len(aside) != 1 || aside[0].ID != "1" {
		t.Errorf("it trains on %+v and sets %+v aside", trained, aside)
	}
}
