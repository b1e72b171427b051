package model

import (
	"context"
	"fmt"
	"slices"

	"hearsay/internal/rundir"
)

// Open loads the model of a finished run, or the mean of several runs' models.
func Open(ctx context.Context, library *Library, runs ...rundir.Dir) (*Model, error) {
	dirs := make([]rundir.Dir, len(runs))
	for i, run := range runs {
		stored, err := FindWhole(run)
		if err != nil {
			return nil, err
		}
		dirs[i] = stored.Dir
	}
	return openMean(ctx, library, dirs)
}

// OpenFolder loads a model from its own folder.
func OpenFolder(ctx context.Context, library *Library, dir rundir.Dir) (*Model, error) {
	biases, err := ReadBiases(dir)
	if err != nil {
		return nil, err
	}
	model, err := openUnbiased(ctx, library, dir)
	if err != nil || biases == nil {
		return model, err
	}
	if len(biases) != len(model.Task.Classes) {
		model.Close()
		return nil, fmt.Errorf("%s is damaged: it has %d biases for %d classes",
			dir.Path(BiasesFile), len(biases), len(model.Task.Classes))
	}
	for i, one := range model.members {
		model.members[i].Predict = withBiases(one.Predict, biases)
	}
	return model, nil
}

func openUnbiased(ctx context.Context, library *Library, dir rundir.Dir) (*Model, error) {
	stored, err := ReadStored(dir)
	if err != nil {
		return nil, err
	}
	r := stored.Recipe
	if r.Members > 1 {
		dirs := make([]rundir.Dir, r.Members)
		for number := range dirs {
			dirs[number] = dir.Sub(MemberFolder(number))
		}
		return openMean(ctx, library, dirs)
	}
	only, err := KindOf(r).Open(ctx, library, stored)
	if err != nil {
		return nil, err
	}
	only.curve = stored.Curve
	model := &Model{r, stored.Task(), []Member{only}}
	if model.members[0].Predict, err = withMix(only.Predict, stored); err != nil {
		model.Close()
		return nil, err
	}
	return model, nil
}

func openMean(ctx context.Context, library *Library, dirs []rundir.Dir) (*Model, error) {
	mean := &Model{}
	for i, dir := range dirs {
		one, err := OpenFolder(ctx, library, dir)
		if err != nil {
			mean.Close()
			return nil, err
		}
		if mean.members = append(mean.members, one.members...); i == 0 {
			mean.Recipe, mean.Task = one.Recipe, one.Task
		} else if !slices.Equal(one.Task.Classes, mean.Task.Classes) {
			mean.Close()
			return nil, fmt.Errorf("%s tells %v apart and %s %v, so they cannot be averaged",
				dirs[0].Name, mean.Task.Classes, dir.Name, one.Task.Classes)
		}
	}
	return mean, nil
}
