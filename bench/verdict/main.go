//go:build libtorch

// Command verdict puts variants of subtask B's verdict to three kinds of check:
// event folds, a whole corpus held out, and Twitter to Reddit. `make checks`
// runs it; docs/verdict.md has the method.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"hearsay/corpus"
	"hearsay/internal/config"
	"hearsay/internal/dataset"
	"hearsay/internal/model"
	"hearsay/internal/view/table"
	_ "hearsay/models"
	"hearsay/models/bag"
	"hearsay/models/verdict"
	"hearsay/task"
	"hearsay/thread"
)

type variant struct {
	name   string
	change func(*verdict.Options)
}

var variants = []variant{
	{"the default", func(*verdict.Options) {}},
	{"keep_labels", func(o *verdict.Options) { o.KeepLabels = true }},
	{"no calibration", func(o *verdict.Options) { o.Calibrate = false }},
	{"no calibration, entailment", func(o *verdict.Options) { o.Calibrate, o.Entailment = false, true }},
	{"no calibration, signals alone", func(o *verdict.Options) { o.Calibrate, o.Source, o.Replies = false, false, false }},
	{"no calibration, signals alone, entailment", func(o *verdict.Options) {
		o.Calibrate, o.Source, o.Replies, o.Entailment = false, false, false, true
	}},
}

func main() {
	log.SetFlags(0)
	data := flag.String("data", dataset.Official, "RumourEval 2019")
	folds := flag.String("folds", "event", "event, or a file of folds")
	entailment := flag.String(
		"entailment", "cross-encoder/nli-MiniLM2-L6-H768", "the entailment model; empty leaves its variants out",
	)
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("verdict: name the extra threads: PHEME, its veracities, and Twitter15/16")
	}
	if err := run(context.Background(), *data, *folds, *entailment, flag.Args()); err != nil {
		log.Fatal("verdict: ", err)
	}
}

func run(ctx context.Context, data, folds, entailment string, extraPaths []string) error {
	own, err := labelled(ctx, data)
	if err != nil {
		return err
	}
	extra, err := labelled(ctx, extraPaths...)
	if err != nil {
		return err
	}
	foldOf, err := dataset.Folds(own, folds, 3, 1)
	if err != nil {
		return err
	}
	known, err := readAll(ctx, slices.Concat(own, extra), entailment)
	if err != nil {
		return err
	}
	checks := newChecks(own, extra, foldOf)
	header := []string{"macro-F1 / RMSE"}
	for _, c := range checks {
		header = append(header, c.name)
	}
	var rows [][]string
	var fitting errgroup.Group
	fitting.SetLimit(runtime.NumCPU())
	for _, v := range variants {
		options := verdict.DefaultOptions()
		options.Seed = 1
		if v.change(&options); options.Entailment && entailment == "" {
			continue
		}
		row := append([]string{v.name}, make([]string, len(checks))...)
		rows = append(rows, row)
		for i, c := range checks {
			fitting.Go(func() error {
				figures, err := c.score(known, options)
				if err == nil {
					row[i+1] = fmt.Sprintf("%.3f / %.3f", figures.MacroF1, *figures.RMSE)
					log.Printf("%s, %s: %s over %d threads", v.name, c.name, row[i+1], figures.Count)
				}
				return err
			})
		}
	}
	if err := fitting.Wait(); err != nil {
		return err
	}
	return table.Write(os.Stdout, header, rows)
}

// labelled reads the threads that have a veracity, outside any test split.
func labelled(ctx context.Context, paths ...string) ([]thread.Thread, error) {
	read, err := dataset.Read(ctx, corpus.Options{}, paths...)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(read.Threads, func(t thread.Thread) bool {
		return t.Split == thread.Test || !slices.Contains(thread.Veracities, t.Label)
	}), nil
}

// examples holds what other models said of each thread; corpora share ids.
type examples map[threadKey]verdict.Example

type threadKey struct{ corpus, id string }

func (e examples) of(t thread.Thread) verdict.Example { return e[threadKey{t.Corpus, t.ID}] }

func readAll(ctx context.Context, threads []thread.Thread, entailment string) (examples, error) {
	stances, err := bag.CrossFit(threads, 1)
	if err != nil {
		return nil, err
	}
	library := &model.Library{Progress: os.Stderr}
	defer library.Close()
	recipe := config.Base(task.B.Name)
	recipe.Entailment = entailment
	entail, err := library.EntailmentOf(ctx, recipe)
	if err != nil {
		return nil, err
	}
	known := examples{}
	for i, t := range threads {
		example := verdict.Example{Thread: t, Stances: stances[i]}
		if example.Entailments, err = entail(ctx, t); err != nil {
			return nil, err
		}
		if known[threadKey{t.Corpus, t.ID}] = example; i%500 == 0 {
			log.Printf("read %d of %d threads", i, len(threads))
		}
	}
	return known, nil
}
