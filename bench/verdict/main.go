// Command verdict chooses the signals of subtask B's verdict, by leaving one corpus out at a time.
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
	"hearsay/internal/dataset/overlap"
	"hearsay/internal/rundir"
	"hearsay/models/linear"
	"hearsay/models/verdict"
	"hearsay/submission"
	"hearsay/thread"
)

var variants = map[string]verdict.Options{
	"stances":        {Stances: true, Calibrate: true, KeepLabels: true},
	"wording":        {Wording: true, Calibrate: true, KeepLabels: true},
	"both":           {Stances: true, Wording: true, Calibrate: true, KeepLabels: true},
	"both_fitted":    {Stances: true, Wording: true, Calibrate: true},
	"both_replies":   {Stances: true, Wording: true, Replies: true, Calibrate: true},
	"both_and_words": {Stances: true, Wording: true, Source: true, Replies: true, Calibrate: true},
}

type figures struct {
	MacroF1 float64 `json:"macro_f1"`
	RMSE    float64 `json:"rmse"`
}

// corpora holds the English threads that have a veracity, with the stances of the shipped model.
type corpora map[string][]verdict.Example

func main() {
	log.SetFlags(0)
	data := flag.String("data", "rumoureval2019.tar.bz2", "RumourEval 2019")
	trainset := flag.String("trainset", "runs/trainset", "the folder of `make trainset`")
	out := flag.String("out", "results/b/signals", "the folder for metrics.json")
	flag.Parse()
	if err := run(context.Background(), *data, *trainset, *out); err != nil {
		log.Fatal("verdict: ", err)
	}
}

func run(ctx context.Context, data, trainset, out string) error {
	all, err := readCorpora(ctx, data, trainset)
	if err != nil {
		return err
	}
	report := map[string]map[string]figures{}
	for _, name := range slices.Sorted(maps.Keys(variants)) {
		row, mean := map[string]figures{}, figures{}
		for _, held := range slices.Sorted(maps.Keys(all)) {
			if row[held], err = all.score(held, variants[name]); err != nil {
				return err
			}
			mean.MacroF1 += row[held].MacroF1 / float64(len(all))
			mean.RMSE += row[held].RMSE / float64(len(all))
		}
		row["mean"], report[name] = mean, row
		log.Printf("%s: %.3v", name, row)
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	return rundir.WriteJSON(filepath.Join(out, "metrics.json"), report)
}

func readCorpora(ctx context.Context, data, trainset string) (corpora, error) {
	read, err := readings.Of(ctx, data, filepath.Join(trainset, "rumoureval.readings"))
	for _, part := range []string{"fit", "test"} {
		if err == nil {
			var more []readings.Read
			more, err = readings.OfPart(ctx, trainset, part)
			read = append(read, more...)
		}
	}
	all := corpora{}
	for _, one := range read {
		if t := one.Thread; t.Split != thread.Test && slices.Contains(thread.Veracities, t.Label) && one.Group() != "weibo" {
			stances := linear.Map(one.Reading.Posts, func(post thread.PostReading) []float64 {
				return linear.Map(thread.Stances, func(stance string) float64 { return post.Probabilities[stance] })
			})
			all[one.Group()] = append(all[one.Group()], verdict.Example{Thread: t, Stances: stances})
		}
	}
	return all, err
}

// others are the threads of the other corpora, less those that tell of an event in the one that is held out.
func (all corpora) others(held string) (examples []verdict.Example) {
	threadOf := func(e verdict.Example) thread.Thread { return e.Thread }
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if name == held {
			continue
		}
		kept, _ := overlap.Remove(linear.Map(all[name], threadOf), linear.Map(all[held], threadOf))
		for _, e := range all[name] {
			if slices.ContainsFunc(kept, func(t thread.Thread) bool { return t.ID == e.Thread.ID }) {
				examples = append(examples, e)
			}
		}
	}
	return examples
}

func (all corpora) score(held string, options verdict.Options) (figures, error) {
	options.Seed = 1
	model, err := verdict.Fit(all.others(held), options)
	if err != nil {
		return figures{}, err
	}
	key, answer := submission.Key{B: map[string]string{}}, submission.Answer{B: map[string]submission.Verdict{}}
	for _, e := range all[held] {
		key.B[e.Thread.ID], answer.B[e.Thread.ID] = e.Thread.Label, submission.VerdictOf(thread.Veracities, model.Predict(e))
	}
	scores, err := submission.Score(key, answer, nil)
	if err != nil {
		return figures{}, err
	}
	return figures{scores.B.MacroF1, *scores.B.RMSE}, nil
}
