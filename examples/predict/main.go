// Command predict shows Hearsay as a library: go run ./examples/predict sample/thread.json
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"hearsay"
	"hearsay/corpus"
)

func main() {
	ctx := context.Background()
	model := must(hearsay.Load(ctx, hearsay.Options{Progress: os.Stderr}))
	defer model.Close()
	for _, thread := range must(corpus.Read(ctx, os.Args[1:]...)).Threads {
		reading := must(model.Predict(ctx, thread))
		fmt.Printf("%q: %s (%.2f)\n", reading.ID, reading.Veracity, reading.Confidence)
		for _, post := range reading.Posts {
			fmt.Printf("  %-7s %q\n", post.Stance, post.Text)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
