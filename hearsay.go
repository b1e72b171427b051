// Package hearsay reads a social-media thread about a rumour, and says what
// each reply thinks of it and whether it is true.
package hearsay

import (
	"context"
	"fmt"
	"io"
	"slices"

	"hearsay/evidence"
	"hearsay/internal/crowd"
	"hearsay/models"
	"hearsay/recipe"
	"hearsay/shipped"
	"hearsay/submission"
	"hearsay/thread"
)

// Model gives stances and a verdict. It is safe for concurrent use.
type Model struct {
	library          models.Library
	stances, verdict *recipe.Model
	caveat           string
}

// Options says what to load. The zero value is the model that ships.
type Options struct {
	// Runs are folders of finished runs. Those of task A give the stances and the
	// others the verdict; several of a kind are averaged, and the model that ships
	// stands in for a kind that is absent.
	Runs []string
	// Progress, if set, follows the download of a backbone on its first use.
	Progress io.Writer
}

// Load opens a model. Close it to free its memory.
func Load(ctx context.Context, options Options) (*Model, error) {
	stanceRuns, verdictRuns, err := sortRuns(options.Runs)
	if err != nil {
		return nil, err
	}
	m := &Model{library: models.Library{Progress: options.Progress}}
	var stanceFigures, verdictFigures recipe.Metrics
	if m.stances, stanceFigures, err = m.average(ctx, stanceRuns); err == nil {
		m.verdict, verdictFigures, err = m.average(ctx, verdictRuns)
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	m.caveat = recipe.Caveat(verdictFigures, stanceFigures)
	if len(stanceRuns) > 1 || len(verdictRuns) > 1 {
		m.caveat += " The figures of an ensemble are its first run's."
	}
	return m, nil
}

func sortRuns(runs []string) (stances, verdicts []recipe.Place, err error) {
	for _, run := range runs {
		place := recipe.Folder(run)
		task, err := place.Task()
		switch {
		case err != nil:
			return nil, nil, err
		case task == recipe.TaskA:
			stances = append(stances, place)
		default:
			verdicts = append(verdicts, place)
		}
	}
	builtIn := recipe.Place{Files: shipped.Run(), Name: "the shipped model"}
	if len(stances) == 0 {
		for _, place := range slices.Concat(verdicts, []recipe.Place{builtIn}) {
			if inner, found := place.StanceRun(); found {
				stances = []recipe.Place{inner}
				break
			}
		}
	}
	if len(verdicts) == 0 {
		verdicts = []recipe.Place{builtIn}
	}
	return stances, verdicts, nil
}

func (m *Model) average(ctx context.Context, runs []recipe.Place) (*recipe.Model, recipe.Metrics, error) {
	figures, err := recipe.ReadMetrics(runs[0])
	if err != nil {
		return nil, figures, err
	}
	model, err := recipe.OpenModel(ctx, &m.library, runs...)
	return model, figures, err
}

// Predict reads one thread, such as package corpus gives. Build one by hand
// with thread.Repair, which puts its posts in order.
func (m *Model) Predict(ctx context.Context, t thread.Thread) (thread.Reading, error) {
	if len(t.Posts) == 0 {
		return thread.Reading{}, fmt.Errorf("thread %q has no post", t.ID)
	}
	in, err := m.stances.Input(ctx, t)
	if err != nil {
		return thread.Reading{}, err
	}
	if t.Claim != nil && *t.Claim { // the user has said so
		in.Claim = new(1.0)
	}
	reading := thread.Reading{
		ID: t.ID, Platform: t.Platform, Event: t.Event, Posts: crowd.Posts(t, in.Stances, in.Bases), Caveat: m.caveat,
		Coverage: t.Coverage(),
	}
	if in.Claim != nil {
		reading.Claim = new(crowd.IsClaim(*in.Claim))
	}
	if m.verdict.Recipe.Model == "crowd" {
		reading.Declined = crowd.Decline(t, in.Claim)
		evidence.Update(&reading)
		return reading, nil
	}
	predicted, err := m.verdict.Predict(ctx, in)
	if err != nil {
		return thread.Reading{}, err
	}
	classes, p := m.verdict.Classes, predicted[t.ID]
	reading.Probabilities, reading.Reasons = crowd.ByClass(classes, p), m.verdict.Reasons(in)
	if m.verdict.Recipe.Task == recipe.TaskRumour {
		likeliest := classes[slices.Index(p, slices.Max(p))]
		reading.Veracity, reading.Leaning, reading.Confidence = likeliest, likeliest, slices.Max(p)
	} else {
		verdict := submission.VerdictOf(classes, p)
		reading.Veracity, reading.Leaning, reading.Confidence = verdict.Reads(), verdict.Label, verdict.Confidence
	}
	evidence.Update(&reading)
	return reading, nil
}

// Close frees the model. No call to Predict may be under way.
func (m *Model) Close() {
	for _, model := range []*recipe.Model{m.stances, m.verdict} {
		if model != nil {
			model.Close()
		}
	}
	m.library.Close()
}
