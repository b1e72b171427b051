package experiment

import (
	"os"
	"slices"

	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/thread"
)

// recordTrained stores which threads a plan's model learns from, itself or through a model that it builds on.
func recordTrained(p plan, start *model.Stored) error {
	known := model.Trained{}
	known.Add(p.train...)
	known.Add(p.biasThreads...)
	for _, extra := range p.extra {
		known.Add(extra.Threads...)
	}
	var earlier []rundir.Dir
	if start != nil {
		earlier = append(earlier, start.Dir)
	}
	if p.recipe.Teacher != "" {
		earlier = append(earlier, model.StanceRun(p.recipe.Teacher).Sub(rundir.ModelFolder))
	}
	if p.recipe.Model == model.Head {
		earlier = append(earlier, model.StanceRun(p.recipe.Encoder).Sub(rundir.ModelFolder))
	}
	for _, dir := range earlier {
		if _, err := known.Read(dir); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(p.dir, 0o777); err != nil {
		return err
	}
	return known.Write(p.dir)
}

// chooseEncoder settles and checks the model that a head builds on.
func (j *job) chooseEncoder() error {
	if j.Recipe.Model != model.Head {
		return nil
	}
	j.Recipe.Encoder = model.EncoderFor(j.Recipe, j.data.Labelled)
	stored, err := model.FindEncoder(j.Recipe.Encoder)
	if err != nil {
		return err
	}
	return j.warnOfKnown("the encoder "+j.Recipe.Encoder, stored.Dir)
}

// warnOfKnown says where a model that the run builds on was trained on threads that the run scores.
func (j *job) warnOfKnown(name string, dir rundir.Dir) error {
	known := model.Trained{}
	if _, err := known.Read(dir); err != nil {
		return err
	}
	scored := slices.Concat(j.data.Dev, j.data.Test)
	if j.data.Folds != nil {
		scored = slices.Concat(j.data.Labelled, j.data.Test)
	}
	scored = slices.DeleteFunc(scored, func(t thread.Thread) bool { return !j.Recipe.Task().Labelled(t) })
	all := len(scored)
	if seen := all - len(slices.DeleteFunc(scored, known.Has)); seen > 0 {
		j.Notef("warning: %s was trained on %d of the %d threads that this run scores, which flatters its figures",
			name, seen, all)
	}
	return nil
}
