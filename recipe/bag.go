package recipe

import (
	"context"
	"slices"

	"hearsay/models"
	"hearsay/models/bag"
)

func fitBag(_ context.Context, _ *job, l lesson, stored *manifest) error {
	if l.recipe.Task == TaskA {
		return fitBagStances(l)
	}
	model, err := bag.FitThreads(l.train, stored.Classes)
	if err != nil {
		return err
	}
	return model.Save(l.dir)
}

func fitBagStances(l lesson) error {
	threads := l.train
	for _, extra := range l.extra {
		threads = slices.Concat(threads, extra.Threads)
	}
	model, err := bag.FitStance(threads)
	if err != nil {
		return err
	}
	return model.Save(l.dir)
}

func openBag(_ context.Context, _ *models.Library, place Place, stored manifest) (member, error) {
	if stored.Recipe.Task != TaskA {
		model, err := bag.LoadThreads(place.Name)
		return member{predict: wholeThread(func(in Input) []float64 { return model.Predict(in.Thread) })}, err
	}
	predict, err := openBagStances(place)
	return member{predict: predict}, err
}

func openBagStances(place Place) (predictor, error) {
	model, err := bag.LoadStanceFS(place.Files, place.Name)
	return func(_ context.Context, in Input) (models.Prediction, error) {
		byPost := map[string][]float64{}
		for i, row := range model.Predict(in.Thread) {
			byPost[in.Thread.Posts[i].ID] = row
		}
		return models.Prediction{Classes: byPost}, nil
	}, err
}
