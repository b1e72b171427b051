package learner

import (
	"context"

	"hearsay/internal/config"
	"hearsay/models/bag"
	"hearsay/thread"
)

func init() { Register("bag", fitBag) }

func fitBag(_ context.Context, _ config.Recipe, t Training) (Result, error) {
	if t.Task.Posts {
		return Result{}, FitBagStances(t.allThreads(), t.Task.Classes, t.Dir)
	}
	words, err := bag.FitThreads(t.Threads, t.Task.Classes)
	if err != nil {
		return Result{}, err
	}
	return Result{}, words.Save(t.Dir)
}

// FitBagStances writes a linear model of the posts' words into dir.
func FitBagStances(threads []thread.Thread, classes []string, dir string) error {
	words, err := bag.FitStance(threads, classes)
	if err != nil {
		return err
	}
	return words.Save(dir)
}
