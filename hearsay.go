// Package hearsay reads a social-media thread about a rumour, and says what
// each reply thinks of it and whether it is true.
package hearsay

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"hearsay/evidence"
	"hearsay/internal/crowd"
	"hearsay/internal/language"
	"hearsay/internal/model"
	"hearsay/internal/restate"
	"hearsay/internal/rundir"
	"hearsay/task"
	"hearsay/thread"
)

// Model gives stances and a verdict. It is safe for concurrent use.
type Model struct {
	library          model.Library
	stances, verdict *model.Model
	caveat, version  string
	sources
	// other reads what is not English, unless the user has chosen a model.
	other *lazyModel
}

// Fast is the name, in Options.Runs, of the small model that ships for large inputs in English.
const Fast = model.Fast

// Options says what to load. The zero value is the model that ships.
type Options struct {
	// Runs are folders of finished runs, or the names "shipped", Fast and Multilingual.
	// Those of task A give the stances and the others the verdict; several of a kind are averaged, and the model
	// that ships stands in for a kind that is absent. With none, a thread that is not in
	// English goes to the Multilingual model, which is opened on first need.
	Runs []string
	// Progress, if set, follows the download of a backbone on its first use.
	Progress io.Writer
}

// Load opens a model. Close it to free its memory.
func Load(ctx context.Context, options Options) (*Model, error) {
	return load(ctx, model.BuiltIn, options)
}

func load(ctx context.Context, builtIn model.Catalog, options Options) (*Model, error) {
	if _, found := builtIn.Lookup(model.Shipped); found && slices.Equal(options.Runs, []string{model.Shipped}) {
		options.Runs = nil
	}
	from, err := findSources(builtIn, options.Runs)
	if err != nil {
		return nil, err
	}
	m, err := from.open(ctx, options.Progress)
	if err != nil {
		return nil, err
	}
	if other, found := builtIn[Multilingual]; found && len(options.Runs) == 0 && other.HasModel() {
		m.other = &lazyModel{open: func(ctx context.Context) (*Model, error) {
			alone := sources{stanceRuns: []rundir.Dir{other}, name: Multilingual, stancesFrom: multilingualModel}
			return alone.open(ctx, options.Progress)
		}}
	}
	return m, nil
}

func (s sources) open(ctx context.Context, progress io.Writer) (*Model, error) {
	m := &Model{library: model.Library{Progress: progress}, sources: s}
	if err := m.openRuns(ctx); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

func (m *Model) openRuns(ctx context.Context) (err error) {
	var stanceFigures, verdictFigures model.Metrics
	if m.stances, stanceFigures, err = m.average(ctx, m.stanceRuns); err != nil {
		return err
	}
	if len(m.verdictRuns) == 0 {
		m.verdict = model.Crowd()
	} else if m.verdict, verdictFigures, err = m.average(ctx, m.verdictRuns); err != nil {
		return err
	}
	if m.stancesFrom == ownModel && !m.ownVerdict { // its record was made on the shipped stances
		verdictFigures = model.Metrics{Task: verdictFigures.Task}
	}
	if m.caveat = model.Caveat(verdictFigures, stanceFigures); m.lacksStances() || len(m.verdictRuns) == 0 {
		m.caveat = model.Caveat(stanceFigures)
	}
	if m.version, err = model.Version(slices.Concat(m.stanceRuns, m.verdictRuns)...); err != nil {
		return err
	}
	if len(m.stanceRuns) > 1 || len(m.verdictRuns) > 1 {
		m.caveat += " The figures of an ensemble are its first run's."
	}
	if m.stances.Recipe.Teacher != "" {
		m.caveat += " It was taught by another model, which may have seen the scored posts."
	}
	if m.stancesFrom == multilingualModel {
		m.caveat += " Outside English it was measured on real threads in Chinese alone."
	}
	return nil
}

func (m *Model) average(ctx context.Context, runs []rundir.Dir) (*model.Model, model.Metrics, error) {
	figures, err := model.ReadMetrics(runs[0])
	if err != nil {
		return nil, figures, err
	}
	mean, err := model.Open(ctx, &m.library, runs...)
	return mean, figures, err
}

// Predict reads one thread, such as package corpus gives. Build one by hand
// with thread.Repair, which puts its posts in order.
func (m *Model) Predict(ctx context.Context, t thread.Thread) (thread.Reading, error) {
	return m.PredictWithProgress(ctx, t, nil)
}

// PredictWithProgress is Predict that tells the share of the thread that is read, from 0 to 1.
func (m *Model) PredictWithProgress(
	ctx context.Context, t thread.Thread, tell func(done float64),
) (thread.Reading, error) {
	if len(t.Posts) == 0 {
		return thread.Reading{}, fmt.Errorf("thread %q has no post", t.ID)
	}
	if t.Restated != "" { // as in a file that a desk has saved
		return restate.Read(ctx, m.PredictWithProgress, t, tell)
	}
	chosen, reading, err := m.route(ctx, t)
	if err != nil {
		return thread.Reading{}, err
	}
	return chosen.read(ctx, t, reading, tell)
}

// read completes a reading that route has begun.
func (m *Model) read(
	ctx context.Context, t thread.Thread, begun thread.Reading, tell func(float64),
) (thread.Reading, error) {
	predicted, err := m.stances.Predict(ctx, model.Input{Thread: t, Progress: tell})
	if err != nil {
		return thread.Reading{}, err
	}
	in := m.stances.InputOf(t, predicted)
	if begun.Language == language.English {
		if err := m.readForeignReplies(ctx, &in, &begun); err != nil {
			return thread.Reading{}, err
		}
	}
	if t.Claim != nil && *t.Claim { // the user has said so
		in.Claim = new(1.0)
	}
	reading := thread.Reading{
		ID: t.ID, Platform: t.Platform, Event: t.Event, Label: t.Label, ModelVersion: m.version,
		Posts: crowd.PostsOfClasses(t, m.stances.Task.Classes, in.Stances, in.Bases),
		Note:  t.Note, Caveat: m.caveat, Coverage: t.Coverage(),
		Model: m.name, Language: begun.Language,
		Warnings: append(t.LeftOut.Sentences(), begun.Warnings...), Declined: cmp.Or(begun.Declined, t.Coverage().Loss()),
	}
	if m.stances.Task.Own {
		reading.Classes = m.stances.Task.Classes
	} else if err := m.quote(ctx, t, reading.Posts); err != nil {
		return thread.Reading{}, err
	}
	if in.Claim != nil {
		reading.Claim = new(crowd.IsClaim(*in.Claim))
	}
	switch {
	case m.lacksStances():
		reading.Declined = crowd.OwnStances
	case reading.Declined != "":
	case m.byRule():
		reading.Declined = crowd.Decline(t, in.Claim)
	default:
		if err := m.verdict.Judge(ctx, in, &reading); err != nil {
			return thread.Reading{}, err
		}
	}
	evidence.Update(&reading)
	return reading, nil
}

func (m *Model) byRule() bool { return model.KindOf(m.verdict.Recipe).Rule }

// lacksStances reports whether the verdict rests on stances that the model of posts does not give.
func (m *Model) lacksStances() bool {
	return m.stances.Task.Own && model.TakesStances(m.verdict.Recipe)
}

// Tasks returns what the model predicts of each post and of each thread, with the classes of both.
func (m *Model) Tasks() (posts, threads task.Task) { return m.stances.Task, m.verdict.Task }

// Close frees the model. No call to Predict may be under way.
func (m *Model) Close() {
	for _, one := range []*model.Model{m.stances, m.verdict} {
		if one != nil {
			one.Close()
		}
	}
	m.library.Close()
	m.other.close()
}
