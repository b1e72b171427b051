package experiment

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"

	"hearsay/expand"
	"hearsay/internal/config"
	"hearsay/internal/dataset"
	"hearsay/internal/model"
	"hearsay/internal/progress"
	"hearsay/internal/rundir"
	"hearsay/internal/train/partition"
	"hearsay/submission"
	"hearsay/thread"
)

const (
	noJudge       = "none"
	selfJudge     = "self"
	expansionFile = "expansion.jsonl"
	expansionWork = "expansion.json"
)

// expansion is what the two filters let through.
type expansion struct {
	Added []expand.Kept
	Table []model.ExpandedClass
}

func expands(r config.Recipe, data *partition.Data) bool { return r.Expand && len(data.Sets) > 0 }

// expand returns the outside examples that join a plan.
func (t *trainer) expand(ctx context.Context, p plan) ([]thread.Thread, error) {
	if !expands(p.recipe, t.data) {
		return nil, nil
	}
	e, err := rundir.Once(filepath.Join(p.work, expansionWork), func() (expansion, error) {
		r := p.recipe.Expansion
		options := expand.Options{SameClass: r.ExpandSameClass, Limit: r.ExpandLimit, Tighten: r.ExpandTighten}
		near, counts, err := expand.Near(ctx, t.data.Sets, p.train, options)
		if err != nil {
			return expansion{}, err
		}
		if len(counts.Origins) == 0 {
			return expansion{}, fmt.Errorf("--extra holds none of the expansion sets. %s", expand.Sources())
		}
		t.Notef("%s: candidates: %s; %d are near a training post",
			p.name, dataset.SpellCounts(counts.Candidates), len(near))
		added, err := t.judge(ctx, p, near)
		return expansion{added, expansionTable(p.train, added)}, err
	})
	if err == nil {
		t.Notef("%s: expansion adds %d examples", p.name, len(e.Added))
	}
	return expand.Threads(e.Added), err
}

// mingle spreads added examples evenly among threads, which keep their order. Rows are
// packed in order, so examples that stood together would fill whole steps with one class.
func mingle(threads, added []thread.Thread, seed int) []thread.Thread {
	order := rand.New(rand.NewPCG(uint64(seed), 0)).Perm(len(added))
	all := make([]thread.Thread, 0, len(threads)+len(added))
	for i, t := range threads {
		all = append(all, t)
		for _, one := range order[i*len(added)/len(threads) : (i+1)*len(added)/len(threads)] {
			all = append(all, added[one])
		}
	}
	return all
}

// judgeRecipe returns the recipe that the setting "judge" names, if it names no run.
func judgeRecipe(r config.Recipe) (judge config.Recipe, named bool, err error) {
	if r.Judge == noJudge || isFolder(r.Judge) {
		return judge, false, nil
	}
	if r.Judge == selfJudge {
		judge = r
	} else if judge, err = config.Load(r.Judge, r.TaskName); err != nil {
		return judge, false, fmt.Errorf("judge=%s is no run, and %w", r.Judge, err)
	}
	judge.Expand, judge.Seed, judge.Device, judge.Precision = false, r.Seed, r.Device, r.Precision
	return judge, true, nil
}

func (t *trainer) judge(ctx context.Context, p plan, near []expand.Kept) ([]expand.Kept, error) {
	if p.recipe.Judge == noJudge {
		return near, nil
	}
	judge, named, err := judgeRecipe(p.recipe)
	if err != nil {
		return nil, err
	}
	var trained *model.Model
	if named {
		work := filepath.Join(p.work, "judge")
		trained, err = t.train(ctx, plan{name: p.name + ", judge", recipe: judge, train: p.train, work: work})
	} else {
		trained, err = model.Open(ctx, t.library, rundir.At(p.recipe.Judge))
	}
	if err != nil {
		return nil, err
	}
	defer trained.Close()
	batch := 0
	r := p.recipe.Expansion
	wanted := map[string]int{thread.Support: r.ExpandSupport, thread.Deny: r.ExpandDeny, thread.Query: r.ExpandQuery}
	chosen, agreed, err := expand.Choose(near, wanted, func(threads []thread.Thread) (submission.Probabilities, error) {
		batch++
		path := filepath.Join(p.work, fmt.Sprintf("judged-%d.json", batch))
		return t.predict(ctx, trained, threads, path, t.Meter(p.name+", judging"))
	})
	if agreed < len(chosen) {
		t.Notef("%s: the judge predicts the stance of %d of the %d that it finds likeliest", p.name, agreed, len(chosen))
	}
	return chosen, err
}

func checkExpansion(log progress.Log, data *partition.Data) error {
	switch r := data.Request.Recipe; {
	case expands(r, data):
		return checkJudge(log, r, data.Folds != nil)
	case r.Expand:
		log.Notef("--extra names no expansion set, so this runs without expansion. %s", expand.Sources())
	case r.Task().Posts && len(data.Request.Extra) > 0 && len(data.Extra) == 0:
		log.Notef("warning: --extra goes unused, since it holds no labelled thread and expand=false")
	}
	return nil
}

// checkJudge finds a wrong judge before any training.
func checkJudge(log progress.Log, r config.Recipe, folds bool) error {
	if _, named, err := judgeRecipe(r); err != nil || named || r.Judge == noJudge {
		return err
	}
	stored, err := model.FindWhole(rundir.At(r.Judge))
	switch {
	case err != nil:
		return fmt.Errorf("judge: %w", err)
	case !stored.Task().Posts:
		return fmt.Errorf("judge=%s is a run of task %s, not A", r.Judge, stored.Recipe.TaskName)
	case stored.Task().Own:
		return fmt.Errorf("judge=%s has classes of its own", r.Judge)
	case folds || stored.Recipe.TrainOn != r.TrainOn:
		log.Notef("warning: the judge %s may have trained on threads that this run scores", r.Judge)
	}
	return nil
}

// expansionTable counts the labelled training posts before and after expansion, in the
// order of thread.Stances.
func expansionTable(train []thread.Thread, added []expand.Kept) []model.ExpandedClass {
	before, extra := map[string]int{}, map[string]int{}
	labelled := 0
	for _, t := range train {
		for _, post := range t.Posts {
			if post.Stance != "" && !post.StandIn {
				before[post.Stance]++
				labelled++
			}
		}
	}
	for _, candidate := range added {
		extra[candidate.Stance]++
	}
	rows := make([]model.ExpandedClass, len(thread.Stances))
	for i, class := range thread.Stances {
		sum := before[class] + extra[class]
		rows[i] = model.ExpandedClass{
			Class:         class,
			Original:      before[class],
			OriginalShare: float64(before[class]) / float64(max(labelled, 1)),
			Added:         extra[class],
			Sum:           sum,
			SumShare:      float64(sum) / float64(max(labelled+len(added), 1)),
		}
	}
	return rows
}
