//go:build libtorch

package models

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"hearsay/internal/atomicfile"
	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/internal/progress"
	"hearsay/internal/train/learner"
	"hearsay/models/bag"
	"hearsay/models/reader"
)

func init() {
	for name := range networks {
		learner.Register(name, fit)
	}
}

func fit(ctx context.Context, r config.Recipe, t learner.Training) (learned learner.Result, err error) {
	figure := "dev macro-F1"
	if r.Patience > 0 {
		figure = "held-out macro-F1"
	}
	network, fitted, err := startingNetwork(ctx, r, t)
	if err != nil {
		return learned, err
	}
	defer network.Close()
	meter := t.Log.Meter(t.Name)
	defer meter.Clear()
	learned = learner.Result{Checkpoint: filepath.Join(t.Work, fmt.Sprintf("seed-%d.checkpoint", r.Seed))}
	learned.Fitted = fitted
	loop := Training{
		Checkpoint: learned.Checkpoint, Observe: observer(t, meter, figure), Extra: t.Extra, Lessons: t.Lessons,
	}
	if len(t.Watched) > 0 {
		inTraining := model.InTraining(t.Task, network.member())
		loop.Evaluate = func(ctx context.Context) (float64, error) { return t.Score(ctx, inTraining, t.Watched) }
	}
	if learned.Curve, err = network.Train(ctx, t.Threads, loop); err != nil {
		return learned, err
	}
	if err := storeBag(r, t); err != nil {
		return learned, err
	}
	sum := sha256.New()
	err = atomicfile.Write(filepath.Join(t.Dir, model.WeightsFile), func(w io.Writer) error {
		return network.Save(io.MultiWriter(w, sum))
	})
	learned.Checksum = hex.EncodeToString(sum.Sum(nil))
	return learned, err
}

// startingNetwork returns the network with the weights that training starts from.
func startingNetwork(ctx context.Context, r config.Recipe, t learner.Training) (*Model, model.Fitted, error) {
	tokens, err := reader.Fit(ctx, t.Library, r.Network, t.Task.Name, t.Threads)
	if err != nil {
		return nil, model.Fitted{}, err
	}
	for _, extra := range t.Extra {
		tokens.Fitted.Corpora = append(tokens.Fitted.Corpora, extra.Name)
	}
	network, err := New(tokens, t.Task.Classes)
	if err != nil || t.Start == nil {
		return network, tokens.Fitted, err
	}
	content, err := t.Start.Weights()
	if err == nil {
		err = network.StartFrom(t.Start.Dir.Path(model.WeightsFile), content, slices.Equal(t.Start.Classes, t.Task.Classes))
	}
	if err != nil {
		network.Close()
	}
	return network, tokens.Fitted, err
}

func storeBag(r config.Recipe, t learner.Training) error {
	switch {
	case r.BagShare == 0:
		return nil
	case t.BagFrom == nil || !t.BagFrom.MixesBag():
		return learner.FitBagStances(t.Threads, t.Task.Classes, t.Dir) // it has no bias for another corpus
	}
	words, err := bag.LoadStance(t.BagFrom.Dir.Files, t.BagFrom.Dir.Name)
	if err != nil {
		return err
	}
	return words.Save(t.Dir)
}

// observer follows the training loop; figure names what it evaluates after each epoch.
func observer(t learner.Training, meter *progress.Meter, figure string) func(Step) {
	started, epochs := false, 0
	return func(step Step) {
		if !started && step.Done > 1 {
			t.Log.Notef("%s: going on from step %d of %d", t.Name, step.Done, step.Total)
		}
		for started = true; epochs < len(step.Epochs); epochs++ {
			epoch, score := step.Epochs[epochs], ""
			if epoch.Score != nil {
				score = fmt.Sprintf(", %s %.4f", figure, *epoch.Score)
			}
			meter.Clear()
			t.Log.Notef("%s: epoch %d, loss %.4f%s, %.0f s", t.Name, epochs+1, epoch.Loss, score, epoch.Seconds)
		}
		meter.Show(step.Done, step.Total, fmt.Sprintf("loss %.3f, ", step.Loss))
	}
}
