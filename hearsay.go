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
	"hearsay/internal/experiment"
	"hearsay/internal/rundir"
	"hearsay/learner"
	"hearsay/models"
	"hearsay/task"
	"hearsay/thread"
)

// Model gives stances and a verdict. It is safe for concurrent use.
type Model struct {
	library          models.Library
	stances, verdict *learner.Model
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
	var stanceFigures, verdictFigures experiment.Metrics
	if m.stances, stanceFigures, err = m.average(ctx, stanceRuns); err == nil {
		m.verdict, verdictFigures, err = m.average(ctx, verdictRuns)
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	if m.caveat = experiment.Caveat(verdictFigures, stanceFigures); m.lacksStances() {
		m.caveat = experiment.Caveat(stanceFigures)
	}
	if len(stanceRuns) > 1 || len(verdictRuns) > 1 {
		m.caveat += " The figures of an ensemble are its first run's."
	}
	return m, nil
}

func sortRuns(runs []string) (stances, verdicts []rundir.Dir, err error) {
	for _, run := range runs {
		dir := rundir.At(run)
		stored, err := learner.Find(dir)
		switch {
		case err != nil:
			return nil, nil, err
		case stored.Task().Posts:
			stances = append(stances, dir)
		default:
			verdicts = append(verdicts, dir)
		}
	}
	builtIn := experiment.ShippedRun()
	if len(stances) == 0 {
		for _, dir := range slices.Concat(verdicts, []rundir.Dir{builtIn}) {
			if inner, found := dir.StanceRun(); found {
				stances = []rundir.Dir{inner}
				break
			}
		}
	}
	if len(verdicts) == 0 {
		verdicts = []rundir.Dir{builtIn}
	}
	return stances, verdicts, nil
}

func (m *Model) average(ctx context.Context, runs []rundir.Dir) (*learner.Model, experiment.Metrics, error) {
	figures, err := experiment.ReadMetrics(runs[0])
	if err != nil {
		return nil, figures, err
	}
	model, err := learner.Open(ctx, &m.library, runs...)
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
		ID: t.ID, Platform: t.Platform, Event: t.Event,
		Posts:  crowd.PostsOfClasses(t, m.stances.Task.Classes, in.Stances, in.Bases),
		Caveat: m.caveat, Coverage: t.Coverage(),
	}
	if m.stances.Task.Own {
		reading.Classes = m.stances.Task.Classes
	}
	if in.Claim != nil {
		reading.Claim = new(crowd.IsClaim(*in.Claim))
	}
	switch {
	case m.lacksStances():
		reading.Declined = crowd.OwnStances
	case learner.KindOf(m.verdict.Recipe).Rule:
		reading.Declined = crowd.Decline(t, in.Claim)
	default:
		if err := m.verdict.Judge(ctx, in, &reading); err != nil {
			return thread.Reading{}, err
		}
	}
	evidence.Update(&reading)
	return reading, nil
}

// lacksStances reports whether the verdict rests on stances that the model of posts does not give.
func (m *Model) lacksStances() bool {
	return m.stances.Task.Own && learner.TakesStances(m.verdict.Recipe)
}

// Tasks returns what the model predicts of each post and of each thread, with the classes of both.
func (m *Model) Tasks() (posts, threads task.Task) { return m.stances.Task, m.verdict.Task }

// Close frees the model. No call to Predict may be under way.
func (m *Model) Close() {
	for _, model := range []*learner.Model{m.stances, m.verdict} {
		if model != nil {
			model.Close()
		}
	}
	m.library.Close()
}
