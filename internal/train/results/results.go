// Package results turns what the models of a run predicted into its folder: answers, figures, charts and a report.
// It also averages finished runs.
package results

import (
	"maps"

	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/internal/train/partition"
	"hearsay/submission"
	"hearsay/thread"
)

// BagFloor names the recipe that is scored beside every other.
const BagFloor = "bag"

// Run is a run whose models have all predicted.
type Run struct {
	Recipe        config.Recipe
	Data          *partition.Data
	Stages, Floor []Stage
	From          *model.Origin // nil unless it went on from another model
	Expansion     []model.ExpandedClass
}

// Stage is what one trained model made of the threads that it did not train on.
type Stage struct {
	Name         string
	Predicted    map[string]submission.Probabilities // by split
	Curves       [][]model.Epoch                     // by member
	Explanations []*model.Explanation
	Reasons      map[string][]thread.Reason // by thread
	Early        map[string][]Tally         // by split, then cut
	Seconds      float64                    // since this process took the stage up
}

// Pooled joins the stages' predictions for one split.
func Pooled(stages []Stage, split string) (all submission.Probabilities, found bool) {
	all.Items = map[string]submission.Item{}
	for _, s := range stages {
		if part, has := s.Predicted[split]; has {
			all.Task, all.Classes, found = part.Task, part.Classes, true
			maps.Copy(all.Items, part.Items)
		}
	}
	return all, found
}
