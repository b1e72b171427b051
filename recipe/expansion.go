package recipe

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"hearsay/expand"
	"hearsay/report"
	"hearsay/thread"
)

const (
	noJudge       = "none"
	expansionFile = "expansion.jsonl"
)

// expansion is what the two filters let through.
type expansion struct {
	Added []expand.Kept
	Table []expand.Row
}

func (j *job) expands(r Recipe) bool { return r.Expand && len(j.Extra) > 0 }

func expansionOf(work string) string { return filepath.Join(work, "expansion.json") }

// expand returns the outside examples that join a lesson.
func (j *job) expand(ctx context.Context, l lesson) ([]thread.Thread, error) {
	if !j.expands(l.recipe) {
		return nil, nil
	}
	e, err := once(expansionOf(l.work), func() (expansion, error) {
		options := expand.Options{SameClass: l.recipe.ExpandSameClass, Limit: l.recipe.ExpandLimit, Tighten: l.recipe.ExpandTighten}
		near, counts, err := expand.Near(ctx, j.Extra, l.train, options)
		if err != nil {
			return expansion{}, err
		}
		if len(counts.Origins) == 0 {
			return expansion{}, fmt.Errorf("--extra holds none of the expansion sets. %s", expand.Sources())
		}
		j.Notef("%s: candidates: %s; %d are near a training post", l.name, spellCounts(counts.Candidates), len(near))
		added, err := j.judge(ctx, l, near)
		return expansion{added, expand.Table(l.train, added)}, err
	})
	threads := make([]thread.Thread, len(e.Added))
	for i, kept := range e.Added {
		threads[i] = kept.Thread("expansion-" + strconv.Itoa(i))
	}
	if err == nil {
		j.Notef("%s: expansion adds %d examples", l.name, len(threads))
	}
	return threads, err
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
func (r Recipe) judgeRecipe() (judge Recipe, named bool, err error) {
	if info, err := os.Stat(r.Judge); r.Judge == noJudge || (err == nil && info.IsDir()) {
		return judge, false, nil
	}
	if judge, err = Load(r.Judge, TaskA); err != nil {
		return judge, false, fmt.Errorf("judge=%s is no run, and %w", r.Judge, err)
	}
	judge.Expand, judge.Seed, judge.Device, judge.Precision = false, r.Seed, r.Device, r.Precision
	return judge, true, nil
}

// checkJudge finds a wrong judge before any training.
func (j *job) checkJudge() error {
	if _, named, err := j.Recipe.judgeRecipe(); err != nil || named || j.Recipe.Judge == noJudge {
		return err
	}
	if task, err := Folder(j.Recipe.Judge).Task(); err != nil {
		return fmt.Errorf("judge: %w", err)
	} else if task != TaskA {
		return fmt.Errorf("judge=%s is a run of task %s, not A", j.Recipe.Judge, task)
	}
	stored, err := readManifest(Folder(j.Recipe.Judge).sub(modelFolder))
	if j.Folds != "" || stored.Recipe.TrainOn != j.Recipe.TrainOn {
		j.Notef("warning: the judge %s may have trained on threads that this run scores", j.Recipe.Judge)
	}
	return err
}

func (j *job) judge(ctx context.Context, l lesson, near []expand.Kept) ([]expand.Kept, error) {
	if l.recipe.Judge == noJudge {
		return near, nil
	}
	judge, named, err := l.recipe.judgeRecipe()
	if err != nil {
		return nil, err
	}
	var model *Model
	if named {
		model, err = j.learn(ctx, lesson{name: l.name + ", judge", recipe: judge, train: l.train, work: filepath.Join(l.work, "judge")})
	} else {
		model, err = OpenModel(ctx, &j.library, Folder(l.recipe.Judge))
	}
	if err != nil {
		return nil, err
	}
	defer model.Close()
	batch := 0
	return expand.Agreed(near, func(threads []thread.Thread) (map[string]string, error) {
		batch++
		path := filepath.Join(l.work, fmt.Sprintf("judged-%d.json", batch))
		predicted, err := j.predict(ctx, model, threads, path, &meter{Console: j.Console, name: l.name + ", judging"})
		return predicted.Labels(), err
	})
}

// printExpansion writes the BLCU paper's table 1.
func (c Console) printExpansion(table []expand.Row) error {
	var rows [][]string
	for _, row := range table {
		rows = append(rows, []string{
			row.Class, fmt.Sprintf("%d (%.0f%%)", row.Original, 100*row.OriginalShare),
			strconv.Itoa(row.Added), fmt.Sprintf("%d (%.0f%%)", row.Sum, 100*row.SumShare),
		})
	}
	return report.Table(c.Results, []string{"class", "original", "added", "sum"}, rows)
}
