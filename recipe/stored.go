package recipe

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"hearsay/internal/torch"
	"hearsay/models"
	"hearsay/thread"
)

const (
	modelFolder  = "model"
	manifestFile = "model.json"
)

// manifest describes a stored model, and is the last of its files to be written.
type manifest struct {
	Format  int           `json:"format"`
	Recipe  Recipe        `json:"recipe"`
	Classes []string      `json:"classes"`
	Fitted  models.Fitted `json:"fitted,omitzero"`
	// Checksum is the SHA-256 of a network's weights.
	Checksum string         `json:"checksum,omitempty"`
	Curve    []models.Epoch `json:"curve,omitempty"`
}

// Input is a thread, with its posts' stance probabilities for a model that
// takes them from a run of A.
type Input struct {
	Thread  thread.Thread
	Stances [][]float64
}

// predictor gives class probabilities by post id for A, and otherwise by thread id.
type predictor func(context.Context, Input) (map[string][]float64, error)

// member is one trained model. Only predict is always set.
type member struct {
	predict predictor
	reasons func(Input) []thread.Reason
	explain func(thread.Thread) (*models.Explanation, error)
	close   func()
	curve   []models.Epoch
}

// Model is a stored model, or the mean of several, ready to predict. It is safe
// for concurrent use.
type Model struct {
	Recipe  Recipe
	Classes []string
	members []member
}

// OpenModel loads the model of a finished run, or the mean of several runs' models.
func OpenModel(ctx context.Context, library *models.Library, runs ...Place) (*Model, error) {
	places := make([]Place, len(runs))
	for i, run := range runs {
		if _, err := run.Task(); err != nil {
			return nil, err
		}
		places[i] = run.sub(modelFolder)
	}
	return openMean(ctx, library, places)
}

// Task returns the task of a finished run's model.
func (p Place) Task() (string, error) {
	if !p.has(modelFolder, manifestFile) {
		return "", fmt.Errorf("%s is not a finished run with a model: it has no %s", p.Name, filepath.Join(modelFolder, manifestFile))
	}
	stored, err := readManifest(p.sub(modelFolder))
	return stored.Recipe.Task, err
}

func readManifest(place Place) (manifest, error) {
	m := manifest{Recipe: base(TaskA)}
	if err := readJSON(place, manifestFile, &m); err != nil {
		return m, err
	}
	if m.Format < 1 || m.Format > FormatVersion {
		return m, fmt.Errorf("%s has format version %d, and this release reads up to %d", place.path(manifestFile), m.Format, FormatVersion)
	}
	for _, setting := range m.Recipe.List() {
		if err := m.Recipe.Set(setting.Key, setting.Value); err != nil {
			return m, fmt.Errorf("%s: %w", place.path(manifestFile), err)
		}
	}
	if err := m.Recipe.validate(); err != nil {
		return m, fmt.Errorf("%s: %w", place.path(manifestFile), err)
	}
	// A model opens on any machine, whatever it was trained on.
	if m.Recipe.Device == "cuda" {
		m.Recipe.Device = "auto"
	}
	if m.Recipe.Precision != torch.FP32 {
		m.Recipe.Precision = "auto"
	}
	return m, nil
}

func memberFolder(number int) string { return "member-" + strconv.Itoa(number+1) }

func openModel(ctx context.Context, library *models.Library, place Place) (*Model, error) {
	stored, err := readManifest(place)
	if err != nil {
		return nil, err
	}
	if stored.Recipe.Members > 1 {
		places := make([]Place, stored.Recipe.Members)
		for number := range places {
			places[number] = place.sub(memberFolder(number))
		}
		return openMean(ctx, library, places)
	}
	only, err := learners()[stored.Recipe.Model].open(ctx, library, place, stored)
	if err != nil {
		return nil, err
	}
	only.curve = stored.Curve
	model := &Model{stored.Recipe, stored.Classes, []member{only}}
	if model.members[0].predict, err = withMix(only.predict, place, stored.Recipe); err != nil {
		model.Close()
		return nil, err
	}
	return model, nil
}

func openMean(ctx context.Context, library *models.Library, places []Place) (*Model, error) {
	mean := &Model{}
	for i, place := range places {
		one, err := openModel(ctx, library, place)
		if err != nil {
			mean.Close()
			return nil, err
		}
		if mean.members = append(mean.members, one.members...); i == 0 {
			mean.Recipe, mean.Classes = one.Recipe, one.Classes
		} else if !slices.Equal(one.Classes, mean.Classes) {
			mean.Close()
			return nil, fmt.Errorf("%s tells %v apart and %s %v, so they cannot be averaged", places[0].Name, mean.Classes, place.Name, one.Classes)
		}
	}
	return mean, nil
}

// Predict returns the probability of each class, by post id for task A and
// otherwise by thread id.
func (m *Model) Predict(ctx context.Context, in Input) (map[string][]float64, error) {
	means := map[string][]float64{}
	for _, one := range m.members {
		predicted, err := one.predict(ctx, in)
		if err != nil {
			return nil, err
		}
		for id, probabilities := range predicted {
			if means[id] == nil {
				means[id] = make([]float64, len(probabilities))
			}
			for class, p := range probabilities {
				means[id][class] += p / float64(len(m.members))
			}
		}
	}
	return means, ctx.Err()
}

// Stances returns a row of probabilities for each post, from a model of task A.
// A blank post and a stand-in are comments.
func (m *Model) Stances(ctx context.Context, t thread.Thread) ([][]float64, error) {
	predicted, err := m.Predict(ctx, Input{Thread: t})
	return stanceRows(t, predicted), err
}

func stanceRows(t thread.Thread, byPost map[string][]float64) [][]float64 {
	rows := make([][]float64, len(t.Posts))
	for i, post := range t.Posts {
		if rows[i] = byPost[post.ID]; rows[i] == nil || post.Blank() {
			rows[i] = []float64{0, 0, 0, 1}
		}
	}
	return rows
}

// Reasons returns what moved a verdict, from the first member that can say.
func (m *Model) Reasons(in Input) []thread.Reason {
	for _, one := range m.members {
		if one.reasons != nil {
			return one.reasons(in)
		}
	}
	return nil
}

// Close frees the model's memory.
func (m *Model) Close() {
	for _, one := range m.members {
		if one.close != nil {
			one.close()
		}
	}
	m.members = nil
}
