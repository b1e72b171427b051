package learner

import (
	"context"

	"hearsay/internal/config"
	"hearsay/internal/rundir"
	"hearsay/models"
	"hearsay/models/bag"
	"hearsay/thread"
)

func init() {
	Register("bag", Kind{Covers: anyTask, Floor: true, New: func(config.Recipe) Learner { return bagLearner{} }})
}

// bagLearner is a linear model on words. It has no settings.
type bagLearner struct{}

func (bagLearner) Fit(_ context.Context, t Training) (Learned, error) {
	if t.Task.Posts {
		return Learned{}, fitBagStances(t.allThreads(), t.Task.Classes, t.Dir)
	}
	model, err := bag.FitThreads(t.Threads, t.Task.Classes)
	if err != nil {
		return Learned{}, err
	}
	return Learned{}, model.Save(t.Dir)
}

func (bagLearner) Open(_ context.Context, _ *models.Library, stored Stored) (Member, error) {
	if stored.Task().Posts {
		predict, err := openBagStances(stored.Dir)
		return Member{Predict: predict}, err
	}
	model, err := bag.LoadThreads(stored.Dir.Name)
	return Member{Predict: ByThread(func(_ context.Context, in Input) ([]float64, error) {
		return model.Predict(in.Thread), nil
	})}, err
}

func fitBagStances(threads []thread.Thread, classes []string, dir string) error {
	model, err := bag.FitStanceClasses(threads, classes)
	if err != nil {
		return err
	}
	return model.Save(dir)
}

func openBagStances(dir rundir.Dir) (Predictor, error) {
	model, err := bag.LoadStanceFS(dir.Files, dir.Name)
	return func(_ context.Context, in Input) (models.Prediction, error) {
		byPost := map[string][]float64{}
		for i, row := range model.Predict(in.Thread) {
			byPost[in.Thread.Posts[i].ID] = row
		}
		return models.Prediction{Classes: byPost}, nil
	}, err
}
