//go:build libtorch

package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"time"

	"hearsay/internal/config"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/internal/train/experiment"
	"hearsay/internal/train/results"
	"hearsay/internal/train/torch"
	"hearsay/models"
	"hearsay/models/reader"
	"hearsay/task"
	"hearsay/thread"
)

// ourSteps are timed in a round of training.
const ourSteps = 12

// timeTraining times the default recipe of A.
func (b *bench) timeTraining(ctx context.Context, f *figures) error {
	ctx, stopPeers := context.WithCancel(ctx)
	defer stopPeers()
	recipe, err := config.Load("default", task.A.Name)
	if err != nil {
		return err
	}
	r, err := reader.Fit(ctx, &model.Library{Progress: os.Stderr}, recipe.Network, task.A.Name, b.train)
	if err != nil {
		return err
	}
	rows, shape := r.Layout.TrainingRows(b.train), r.Backbone.Config.Cut(recipe.Layers)
	turns := map[string]float64{"same": 4, "usual": 4}
	trainers, err := b.startPeers(ctx, newJob(recipe, r.Backbone, rows, b.train), "train", turns)
	if err != nil {
		return err
	}
	timed, bare := samples{}, samples{}
	if err := b.trainInRounds(ctx, r, func(ours sample) error {
		timed.add("ours", ours)
		ourRate, ourErr := timeBareLinear(recipe, shape)
		settle()
		theirRate, theirErr := trainers["same"].do("rate")
		bare.add("ours", ourRate)
		bare.add("same", theirRate)
		return errors.Join(ourErr, theirErr, trainers.round(timed))
	}); err != nil {
		return err
	}
	f.TrainSeconds, f.TrainRounds = timed.scaled()
	ours, same, usual := f.TrainSeconds["ours"], f.TrainSeconds["same"], f.TrainSeconds["usual"]
	f.TrainVsSame, f.TrainVsUsual, f.RecipeGain, f.Layers["train"] = same/ours, usual/ours, usual/same, shape.Layers
	f.setShares(shape, 2*recipe.Epochs*tokensOf(rows), f.TrainSeconds, bare) // forward and backward
	f.PeakMemory["ours"] = float64(results.PeakMemory())
	for name, p := range trainers {
		memory, err := p.do("memory")
		if f.PeakMemory[name] = memory.Work; err != nil {
			return err
		}
	}
	f.Versions, err = experiment.VersionsFor(recipe.Device, recipe.Precision)
	return err
}

// trainInRounds calls endRound between our steps, with those that were timed since it was last called.
func (b *bench) trainInRounds(ctx context.Context, r *reader.Reader, endRound func(ours sample) error) error {
	network, err := models.New(r, thread.Stances)
	if err != nil {
		return err
	}
	defer network.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var started time.Time
	var roundErr error
	_, err = network.Train(ctx, b.train, models.Training{Observe: func(step models.Step) {
		timed := step.Done - 1
		if timed%ourSteps != 0 {
			return
		}
		if timed > 0 {
			ours := sample{ourSteps, float64(step.Total), time.Since(started).Seconds()}
			log.Printf("training, round %d of %d", timed/ourSteps, b.rounds)
			if roundErr = endRound(ours); roundErr != nil || timed/ourSteps == b.rounds {
				stop()
			}
		}
		started = time.Now()
	}})
	if roundErr != nil || !errors.Is(err, context.Canceled) {
		return errors.Join(roundErr, err, errors.New("training ended before the last round"))
	}
	return nil
}

// timeBareLinear does in our precision what "rate" does in peer.py.
func timeBareLinear(recipe config.Recipe, c backbone.Config) (timed sample, err error) {
	const tokens, times = 1024, 50
	backend, err := torch.Choose(recipe.Device, recipe.Precision)
	if err != nil {
		return timed, err
	}
	var keeper torch.Keeper
	defer keeper.Close()
	err = backend.Run(func(s *torch.Scope) {
		layer := s.Freeze(&keeper, s.Exp(s.Zeros(c.Inner, c.Width)), s.Zeros(c.Inner), false)
		x, started := s.Exp(s.Zeros(tokens, c.Width)), time.Now()
		for range times {
			s.Nested(func(s *torch.Scope) { s.Adapted(x, layer, torch.Tensor{}, torch.Tensor{}) })
		}
		timed = sample{Work: float64(2 * times * tokens * c.Width * c.Inner), Seconds: time.Since(started).Seconds()}
	})
	return timed, err
}

func (b *bench) timeFullRun(ctx context.Context, f *figures) error {
	if b.fullRun == "" {
		return nil
	}
	run := exec.CommandContext(ctx, "bin/pipeline", "run", "--task", task.A.Name, "--data", b.data, "--out", b.fullRun)
	run.Stderr = os.Stderr
	if err := run.Run(); err != nil {
		return fmt.Errorf("pipeline run: %w", err)
	}
	metrics, err := model.ReadMetrics(rundir.At(b.fullRun))
	if err != nil {
		return err
	}
	for _, epoch := range metrics.Stages[0].Curves[0] {
		f.FullRunSeconds += epoch.Seconds
	}
	return nil
}
