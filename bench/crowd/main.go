// Command crowd fits the constants of the crowd's verdict on real threads, and scores them on others.
// `make verdict` runs it; docs/verdict.md has the method.
package main

import (
	"context"
	"flag"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"hearsay/bench/readings"
	"hearsay/internal/crowd"
	"hearsay/internal/rundir"
)

// report is what the manual's tables are made from.
type report struct {
	Rule crowd.Rule `json:"rule"`
	// LeftOut scores each corpus of the part fit by a rule that was fitted on the others.
	LeftOut map[string]record `json:"left_out"`
	// Test scores the rule that ships on the part test.
	Test map[string]record `json:"test"`
}

func main() {
	log.SetFlags(0)
	trainset := flag.String("trainset", "runs/trainset", "the folder of `make trainset`")
	out := flag.String("out", "results/crowd", "the folder for metrics.json")
	flag.Parse()
	if err := run(context.Background(), *trainset, *out); err != nil {
		log.Fatal("crowd: ", err)
	}
}

func run(ctx context.Context, trainset, out string) error {
	fit, err := readPart(ctx, trainset, "fit")
	if err != nil {
		return err
	}
	test, err := readPart(ctx, trainset, "test")
	if err != nil {
		return err
	}
	r := report{Rule: bestRule(fit)}
	if r.Rule != crowd.Fitted {
		log.Printf("crowd.Fitted is not the best rule, which is %#v", r.Rule)
	}
	r.LeftOut = scoreAll(fit, func(name string) crowd.Rule {
		others := maps.Clone(fit)
		delete(others, name)
		return bestRule(others)
	})
	r.Test = scoreAll(test, func(string) crowd.Rule { return crowd.Fitted })
	for _, name := range slices.Sorted(maps.Keys(r.Test)) {
		log.Printf("%-14s left out %+v", name, r.LeftOut[name])
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	return rundir.WriteJSON(filepath.Join(out, "metrics.json"), r)
}

func readPart(ctx context.Context, trainset, part string) (corpora, error) {
	read, err := readings.OfPart(ctx, trainset, part)
	all := corpora{}
	for _, one := range read {
		if e, counts := exampleOf(one); counts {
			all[one.Group()] = append(all[one.Group()], e)
		}
	}
	return all, err
}
