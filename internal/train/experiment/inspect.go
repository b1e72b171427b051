package experiment

import (
	"context"
	"fmt"
	"slices"

	"hearsay/features"
	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/models/reader"
	"hearsay/thread"
)

// trainingPart returns the threads that a run without folds would fit features on.
func trainingPart(r config.Recipe, threads []thread.Thread) []thread.Thread {
	return slices.DeleteFunc(slices.Clone(threads), func(t thread.Thread) bool {
		return !r.Task().Labelled(t) || t.Split == thread.Test || (t.Split == thread.Dev && r.TrainOn == thread.Train)
	})
}

// FeatureRates returns each feature's rate by class on the training threads, and whether the recipe keeps it.
func FeatureRates(r config.Recipe, threads []thread.Thread) ([]features.Rate, error) {
	examples := features.Examples(trainingPart(r, threads), r.TaskName)
	if len(examples) == 0 {
		return nil, fmt.Errorf("features are chosen on training labels, and the input has none for task %s", r.TaskName)
	}
	rates := features.Rates(examples, features.Options{Word: true, Tweet: true, Keep: r.WordFeatures})
	for i, rate := range rates {
		rates[i].Kept = rate.Kept && (rate.Level == "word" || r.TweetFeatures)
	}
	return rates, nil
}

// Sequence is what a model reads for one prediction.
type Sequence struct {
	Text   string `json:"text"`
	Tokens []int  `json:"tokens"`
}

// Sequences returns what the recipe's model reads to label a post or, in tasks
// B and rumour, that post's thread.
func (r *Runner) Sequences(
	ctx context.Context, recipe config.Recipe, threads []thread.Thread, postID string,
) ([]Sequence, error) {
	if !model.KindOf(recipe).Chains {
		return nil, fmt.Errorf("model=%s reads no chains; try --recipe blcu", recipe.Model)
	}
	at := slices.IndexFunc(threads, func(t thread.Thread) bool {
		return slices.ContainsFunc(t.Posts, func(post thread.Post) bool { return post.ID == postID && !post.StandIn })
	})
	if at < 0 {
		return nil, fmt.Errorf("no post has the id %s", postID)
	}
	tokens, err := reader.Fit(ctx, &r.library, recipe.Network, recipe.TaskName, trainingPart(recipe, threads))
	if err != nil {
		return nil, err
	}
	var sequences []Sequence
	for _, row := range tokens.Layout.Rows(threads[at]) {
		for _, target := range row.Targets {
			if target.ID == postID || !recipe.Task().Posts {
				read := row.Read(target)
				sequences = append(sequences, Sequence{tokens.Spell(read), read})
			}
		}
	}
	return sequences, nil
}
