// Command trained records the threads that a stored model learnt from, where its run did not.
//
//	go run ./tools/trained [-all] MODEL_FOLDER DATA...
//
// The data is read as one input, as --data reads it. It adds to the record that the folder has.
package main

import (
	"context"
	"flag"
	"log"

	"hearsay/corpus"
	"hearsay/internal/dataset"
	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/thread"
)

func main() {
	all := flag.Bool("all", false, "also record threads with no label, which a teacher has read")
	if flag.Parse(); flag.NArg() < 2 {
		log.Fatal("usage: trained [-all] MODEL_FOLDER DATA...")
	}
	if err := record(flag.Arg(0), flag.Args()[1:], *all); err != nil {
		log.Fatal(err)
	}
}

func record(folder string, data []string, all bool) error {
	stored, err := model.ReadStored(rundir.At(folder))
	if err != nil {
		return err
	}
	known, threads := model.Trained{}, 0
	if _, err := known.Read(stored.Dir); err != nil {
		return err
	}
	if _, err := dataset.Stream(context.Background(), corpus.AnyLabels(), data, func(t thread.Thread) error {
		if all || t.Split != thread.Test && stored.Task().Labelled(t) {
			known.Add(t)
			threads++
		}
		return nil
	}); err != nil {
		return err
	}
	log.Printf("%s: %d threads were added, and it knows %d replies", folder, threads, len(known))
	return known.Write(folder)
}
