package recipe

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"hearsay/corpus"
	"hearsay/models"
)

const (
	weightsFile   = "weights.safetensors"
	stoppingShare = 0.1
)

func fitNetwork(ctx context.Context, j *job, l lesson, stored *manifest) error {
	watched, figure := l.dev, "dev macro-F1"
	if l.recipe.Patience > 0 {
		l.train, watched = corpus.HoldOut(l.train, stoppingShare, uint64(l.recipe.Seed))
		figure = "held-out macro-F1"
	}
	reader, err := j.library.FitReader(ctx, l.recipe.Settings, l.recipe.Task, l.train)
	if err != nil {
		return err
	}
	for _, extra := range l.extra {
		reader.Fitted.Corpora = append(reader.Fitted.Corpora, extra.Name)
	}
	start, err := j.startingPoint(ctx, l)
	if err != nil {
		return err
	}
	network, err := models.New(reader, stored.Classes)
	if err != nil {
		return err
	}
	defer network.Close()
	if start != nil {
		if err := start.handOver(network); err != nil {
			return err
		}
	}
	progress := &meter{Console: j.Console, name: l.name}
	defer progress.clear()
	training := models.Training{
		Checkpoint: filepath.Join(l.work, fmt.Sprintf("seed-%d.checkpoint", l.recipe.Seed)),
		Observe:    progress.observer(figure),
		Extra:      l.extra,
	}
	if len(watched) > 0 && (l.recipe.Watch || l.recipe.Patience > 0) {
		training.Evaluate = func(ctx context.Context) (float64, error) {
			inTraining := &Model{Recipe: l.recipe, Classes: stored.Classes, members: []member{networkMember(network)}}
			predicted, err := j.predict(ctx, inTraining, watched, "", nil)
			return figuresOf(predicted, goldOf(l.recipe.Task, watched)).MacroF1, err
		}
	}
	if stored.Curve, err = network.Train(ctx, l.train, training); err != nil {
		return err
	}
	if l.recipe.mixesBag() {
		if err := fitBagStances(l); err != nil {
			return err
		}
	}
	sum := sha256.New()
	if err := WriteFile(filepath.Join(l.dir, weightsFile), func(w io.Writer) error { return network.Save(io.MultiWriter(w, sum)) }); err != nil {
		return err
	}
	stored.Fitted, stored.Checksum = reader.Fitted, hex.EncodeToString(sum.Sum(nil))
	// The manifest first, so that no moment has neither it nor the checkpoint.
	if err := writeJSON(filepath.Join(l.dir, manifestFile), stored); err != nil {
		return err
	}
	return os.RemoveAll(training.Checkpoint)
}

func readWeights(place Place, stored manifest) ([]byte, error) {
	content, err := place.read(weightsFile)
	if sum := sha256.Sum256(content); err == nil && hex.EncodeToString(sum[:]) != stored.Checksum {
		return nil, fmt.Errorf("%s is damaged: its checksum is not the one in %s", place.path(weightsFile), manifestFile)
	}
	return content, err
}

func openNetwork(ctx context.Context, library *models.Library, place Place, stored manifest) (member, error) {
	content, err := readWeights(place, stored)
	if err != nil {
		return member{}, err
	}
	reader, err := library.Reader(ctx, stored.Recipe.Settings, stored.Fitted)
	if err != nil {
		return member{}, err
	}
	network, err := models.Load(reader, stored.Classes, place.path(weightsFile), content)
	if err != nil {
		return member{}, err
	}
	return networkMember(network), nil
}

func networkMember(network *models.Model) member {
	return member{
		predict: func(ctx context.Context, in Input) (models.Prediction, error) {
			return network.Read(ctx, in.Thread)
		},
		explain: network.Explain,
		close:   network.Close,
	}
}
