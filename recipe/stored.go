package recipe

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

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
	// These come with the stances, from a model that gives them.
	Bases [][]float64 // a row for each reply
	Claim *float64
}

type predictor func(context.Context, Input) (models.Prediction, error)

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
	biases, err := readBiases(place)
	if err != nil {
		return nil, err
	}
	model, err := openUnbiased(ctx, library, place)
	if err != nil || biases == nil {
		return model, err
	}
	if len(biases) != len(model.Classes) {
		model.Close()
		return nil, fmt.Errorf("%s is damaged: it has %d biases for %d classes", place.path(biasesFile), len(biases), len(model.Classes))
	}
	for i, one := range model.members {
		model.members[i].predict = withBiases(one.predict, biases)
	}
	return model, nil
}

func openUnbiased(ctx context.Context, library *models.Library, place Place) (*Model, error) {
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
	predicted, err := m.Read(ctx, in)
	return predicted.Classes, err
}

// Read is Predict with each reply's basis and the source's claim, from the members that give them.
func (m *Model) Read(ctx context.Context, in Input) (models.Prediction, error) {
	var classes, bases []map[string][]float64
	var claims []float64
	for _, one := range m.members {
		predicted, err := one.predict(ctx, in)
		if err != nil {
			return models.Prediction{}, err
		}
		if classes = append(classes, predicted.Classes); len(predicted.Bases) > 0 {
			bases = append(bases, predicted.Bases)
		}
		if predicted.Claim != nil {
			claims = append(claims, *predicted.Claim)
		}
	}
	mean := models.Prediction{Classes: meanByID(classes), Bases: meanByID(bases)}
	if claims != nil {
		mean.Claim = new(stat.Mean(claims, nil))
	}
	return mean, ctx.Err()
}

func meanByID(members []map[string][]float64) map[string][]float64 {
	means := map[string][]float64{}
	for _, predicted := range members {
		for id, probabilities := range predicted {
			if means[id] == nil {
				means[id] = make([]float64, len(probabilities))
			}
			for class, p := range probabilities {
				means[id][class] += p / float64(len(members))
			}
		}
	}
	return means
}

// Stances returns a row of probabilities for each post, from a model of task A.
// A blank post and a stand-in are comments.
func (m *Model) Stances(ctx context.Context, t thread.Thread) ([][]float64, error) {
	in, err := m.Input(ctx, t)
	return in.Stances, err
}

// Input returns a thread with all that a model of task A says of it.
func (m *Model) Input(ctx context.Context, t thread.Thread) (Input, error) {
	predicted, err := m.Read(ctx, Input{Thread: t})
	return inputOf(t, predicted), err
}

func inputOf(t thread.Thread, predicted models.Prediction) Input {
	in := Input{t, make([][]float64, len(t.Posts)), make([][]float64, len(t.Posts)), predicted.Claim}
	for i, post := range t.Posts {
		if in.Stances[i], in.Bases[i] = predicted.Classes[post.ID], predicted.Bases[post.ID]; in.Stances[i] == nil || post.Blank() {
			in.Stances[i] = []float64{0, 0, 0, 1}
		}
	}
	return in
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
