// Command dump writes an invented Reddit dump of any size to standard output, for timing bulk runs.
// It repeats the threads of the given files under new ids, with their comments scattered.
package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"hearsay/corpus"
	"hearsay/thread"
)

// lengthened is the chance that a comment goes on with one more text, which gives lengths the tail of real ones.
const lengthened = 0.4

type record struct {
	ID        string `json:"id"`
	Link      string `json:"link_id,omitzero"`
	Parent    string `json:"parent_id,omitzero"`
	Title     string `json:"title,omitzero"`
	Body      string `json:"body,omitzero"`
	Author    string `json:"author"`
	Subreddit string `json:"subreddit"`
}

// place is a post in one of the dump's threads.
type place struct{ thread, post int }

func main() {
	comments := flag.Int("comments", 1_000_000, "how many comments to write")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("usage: dump [-comments N] THREADS...")
	}
	read, err := corpus.Read(context.Background(), flag.Args()...)
	if err == nil {
		err = write(read.Threads, *comments)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func write(threads []thread.Thread, comments int) error {
	var places []place
	for number := 0; len(places)-number < comments; number++ {
		if number == len(threads) && len(places) == number {
			return fmt.Errorf("none of the %d threads has a reply", number)
		}
		for post := range min(len(threads[number%len(threads)].Posts), comments-len(places)+number+1) {
			places = append(places, place{number, post})
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	random.Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })
	out := bufio.NewWriter(os.Stdout)
	encoder := jsontext.NewEncoder(out)
	for _, at := range places {
		r := recordOf(threads[at.thread%len(threads)], at)
		for r.Body != "" && random.Float64() < lengthened {
			other := threads[random.IntN(len(threads))]
			r.Body += " " + other.Posts[random.IntN(len(other.Posts))].Text
		}
		r.Author, r.Subreddit = fmt.Sprint("user", random.IntN(100_000)), "invented"
		if err := json.MarshalEncode(encoder, r); err != nil {
			return err
		}
	}
	return out.Flush()
}

func recordOf(t thread.Thread, at place) record {
	id := func(post int) string { return fmt.Sprintf("%dx%d", at.thread, post) }
	if at.post == 0 {
		return record{ID: id(0), Title: t.Source().Text}
	}
	r := record{ID: id(at.post), Link: "t3_" + id(0), Parent: "t3_" + id(0), Body: t.Posts[at.post].Text}
	if parent := t.Parents()[at.post]; parent > 0 {
		r.Parent = "t1_" + id(parent)
	}
	return r
}
