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
	// People scores it there on people's stances in place of the model's, where a corpus has them.
	People map[string]record `json:"people"`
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
	fitted, err := readings.OfPart(ctx, trainset, "fit")
	if err != nil {
		return err
	}
	tested, err := readings.OfPart(ctx, trainset, "test")
	if err != nil {
		return err
	}
	fit, shipped := corporaOf(fitted), func(string) crowd.Rule { return crowd.Fitted }
	r := report{Rule: bestRule(fit)}
	if r.Rule != crowd.Fitted {
		log.Printf("crowd.Fitted is not the best rule, which is %#v", r.Rule)
	}
	r.LeftOut = scoreAll(fit, func(name string) crowd.Rule {
		others := maps.Clone(fit)
		delete(others, name)
		return bestRule(others)
	})
	r.Test, r.People = scoreAll(corporaOf(tested), shipped), scoreAll(corporaOf(corrected(tested)), shipped)
	for _, name := range slices.Sorted(maps.Keys(r.Test)) {
		log.Printf("%-14s left out %+v", name, r.LeftOut[name])
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	return rundir.WriteJSON(filepath.Join(out, "metrics.json"), r)
}

// corrected returns the threads that have people's stances, as a user would correct their readings.
func corrected(read []readings.Read) (labelled []readings.Read) {
	for _, one := range read {
		given := map[string]string{}
		for _, post := range one.Thread.Posts {
			if post.Stance != "" {
				given[post.ID] = post.Stance
			}
		}
		if len(given) == 0 {
			continue
		}
		one.Reading.Posts = slices.Clone(one.Reading.Posts)
		for i, post := range one.Reading.Posts {
			one.Reading.Posts[i].SetStance(given[post.ID])
		}
		labelled = append(labelled, one)
	}
	return labelled
}

func corporaOf(read []readings.Read) corpora {
	all := corpora{}
	for _, one := range read {
		if e, counts := exampleOf(one); counts {
			all[one.Group()] = append(all[one.Group()], e)
		}
	}
	return all
}
