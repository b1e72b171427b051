// Package evaluate scores a stored model on labelled threads, by the readings that a user would get.
package evaluate

import (
	"context"
	"fmt"
	"slices"

	"hearsay/internal/dataset"
	"hearsay/internal/infer/schedule"
	"hearsay/internal/model"
	"hearsay/internal/progress"
	"hearsay/internal/report"
	"hearsay/submission"
	"hearsay/task"
	"hearsay/thread"
)

// Model is what is scored.
type Model struct {
	Name    string
	Predict func(context.Context, thread.Thread) (thread.Reading, error)
	// Posts and Threads are what it predicts of each. Posts has no name for a model that gives no stances.
	Posts, Threads task.Task
	// Trained has the threads that it learnt from; nil where that is not known.
	Trained model.Trained
}

// Request is one evaluation.
type Request struct {
	Model   Model
	Data    string // names the threads
	Threads []thread.Thread
	// Task is Model.Posts or Model.Threads: the one that gives the main figures.
	Task task.Task
	Map  LabelMap
}

// Result has the fields of one split of a run's metrics.json, and more.
type Result struct {
	submission.Figures
	Task  string `json:"task"`
	Model string `json:"model"`
	Data  string `json:"data"`
	// ModelVersion is that of the first thread's reading.
	ModelVersion string `json:"model_version,omitempty"`
	// Threads is how many the figures are of. They are new to the model, unless it was trained on all.
	Threads int `json:"threads"`
	// TrainedOn is absent for a model that keeps no record of its training threads.
	TrainedOn *TrainedOn `json:"trained_on,omitempty"`
	// Floor is what answering FloorLabel, the data's commonest label, would score.
	Floor      submission.Figures `json:"floor"`
	FloorLabel string             `json:"floor_label"`
	// Tags has the stances of the posts with each tag.
	Tags map[string]Share `json:"tags,omitempty"`
	// These are there where both the data and the model have them.
	Verdicts *Verdicts `json:"verdicts,omitempty"`
	Claim    *Share    `json:"claim,omitempty"`
	Basis    *Share    `json:"basis,omitempty"`

	task  task.Task
	split report.Split
}

// Run reads each labelled thread with the model, and scores the readings.
func Run(ctx context.Context, log progress.Log, r Request) (Result, error) {
	result := Result{Task: r.Task.Name, Model: r.Model.Name, Data: r.Data}
	threads, err := r.labelled(log)
	if err != nil {
		return result, err
	}
	readings, err := r.Model.read(ctx, log, threads)
	if err != nil {
		return result, err
	}
	threads, readings, result.TrainedOn = r.setApart(threads, readings)
	result.Threads, result.ModelVersion = len(threads), readings[0].ModelVersion
	predicted := r.probabilities(threads, readings)
	result.task = predicted.TaskOf()
	gold := result.task.Gold(threads)
	result.Figures = predicted.Figures(gold)
	result.FloorLabel, result.Floor = floor(predicted, gold)
	reasons := map[string][]thread.Reason{}
	for _, reading := range readings {
		reasons[reading.ID] = reading.Reasons
	}
	result.split = SplitPage(r.Data, result.Figures, predicted, threads, reasons)
	if r.Task.Posts {
		result.Tags = byTag(threads, predicted.Labels())
	}
	if r.Model.Threads.Verdicts && (r.Task.Posts || result.task.Verdicts) {
		result.Verdicts = countVerdicts(threads, readings)
	}
	result.Claim, result.Basis = claims(threads, readings), bases(threads, readings)
	return result, nil
}

// labelled returns the threads that have something to score, with their labels mapped.
func (r Request) labelled(log progress.Log) ([]thread.Thread, error) {
	if err := r.Map.check(r.Task, r.Threads); err != nil {
		return nil, err
	}
	threads := r.Map.apply(r.Task, r.Threads)
	if err := dataset.CheckThreadIDs(threads); err != nil {
		return nil, err
	}
	if r.Task.MergesRumours() {
		task.MergeRumours(threads)
	}
	scored := task.Of(r.Task.Name, r.Map.classes(r.Task.Classes))
	if len(scored.Gold(threads)) == 0 {
		return nil, fmt.Errorf("%s: no %s has a label of task %s", r.Data, r.Task.Unit(), r.Task.Name)
	}
	all := len(threads)
	threads = slices.DeleteFunc(threads, func(t thread.Thread) bool {
		return !scored.Labelled(t) && t.Claim == nil && (!r.Task.Posts || !task.B.Labelled(t))
	})
	if len(threads) < all {
		log.Notef("%d of %d threads have no label of task %s, and are left out", all-len(threads), all, r.Task.Name)
	}
	if r.Task.Posts {
		dataset.QualifyPostIDs(threads)
	}
	return threads, nil
}

func (m Model) read(ctx context.Context, log progress.Log, threads []thread.Thread) ([]thread.Reading, error) {
	meter := log.Meter("predicting")
	defer meter.Clear()
	predict := schedule.Naming(func(ctx context.Context, t thread.Thread) (thread.Reading, error) {
		return m.Predict(ctx, withoutLabels(t))
	})
	return schedule.ReadAll(ctx, threads, predict, func(done int) { meter.Show(done, len(threads), "") })
}

// withoutLabels hides what a model would take as its user's word.
func withoutLabels(t thread.Thread) thread.Thread {
	t.Label, t.Claim, t.Posts = "", nil, slices.Clone(t.Posts)
	for i := range t.Posts {
		t.Posts[i].Stance, t.Posts[i].Basis, t.Posts[i].Tags = "", "", nil
	}
	return t
}

// probabilities adds up those of classes that the map joins. A label that only the data has gets none.
func (r Request) probabilities(threads []thread.Thread, readings []thread.Reading) submission.Probabilities {
	classes := r.Map.classes(r.Task.Classes)
	if scored := task.Of(r.Task.Name, classes); !scored.Verdicts {
		known := len(classes)
		for _, label := range scored.Gold(threads) {
			if !slices.Contains(classes, label) {
				classes = append(classes, label)
			}
		}
		slices.Sort(classes[known:])
	}
	all := submission.Probabilities{Task: r.Task.Name, Classes: classes, Items: map[string]submission.Item{}}
	add := func(id, threadID string, byClass map[string]float64) {
		p := make([]float64, len(classes))
		for _, class := range r.Task.Classes {
			p[slices.Index(classes, r.Map.of(class))] += byClass[class]
		}
		if slices.Max(p) > 0 || all.TaskOf().Verdicts { // else the thread was declined, and counts as missing
			all.Items[id] = submission.Item{Thread: threadID, P: p}
		}
	}
	for _, reading := range readings {
		if !r.Task.Posts {
			add(reading.ID, reading.ID, reading.Probabilities)
			continue
		}
		for _, post := range reading.Posts {
			add(post.ID, reading.ID, post.Probabilities)
		}
	}
	return all
}

// floor scores the commonest gold label that the model has, given everywhere.
func floor(like submission.Probabilities, gold map[string]string) (string, submission.Figures) {
	counts := make([]int, len(like.Classes))
	for _, label := range gold {
		if class := slices.Index(like.Classes, label); class >= 0 {
			counts[class]++
		}
	}
	commonest, p := slices.Index(counts, slices.Max(counts)), make([]float64, len(counts))
	p[commonest] = 1
	constant := submission.Probabilities{Task: like.Task, Classes: like.Classes, Items: map[string]submission.Item{}}
	for id, item := range like.Items {
		constant.Items[id] = submission.Item{Thread: item.Thread, P: p}
	}
	return like.Classes[commonest], constant.Figures(gold)
}
