//go:build libtorch

// Command bench times the default recipe of subtask A beside PyTorch and ONNX Runtime,
// taking turns on the same cores. `make bench` runs it; docs/speed.md has the method.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/corpus"
	"hearsay/internal/config"
	"hearsay/internal/dataset"
	"hearsay/internal/infer/kernel"
	"hearsay/internal/model"
	"hearsay/internal/rundir"
	_ "hearsay/internal/train/allocator" // a program may tune malloc; the library may not
	"hearsay/internal/train/torch"
	"hearsay/models"
	"hearsay/models/reader"
	"hearsay/task"
	"hearsay/thread"
)

// ourSteps are timed in a round of training.
const ourSteps = 12

type bench struct {
	data, python, fullRun string
	rounds                int

	recipe     config.Recipe
	reader     *reader.Reader
	train, dev []thread.Thread
	tokens     int // of an epoch
	devTokens  int // that we compute
	peers      map[string]*peer

	training, predicting, rate samples
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.data, "data", "", "RumourEval 2019")
	flag.StringVar(&b.python, "python", "python3", "a Python with bench/requirements.txt")
	flag.StringVar(&b.fullRun, "run", "runs/bench", "the folder of a full run, made if absent; empty skips it")
	flag.IntVar(&b.rounds, "rounds", 3, "how often each program takes its turn")
	out := flag.String("out", "bench.json", "the file to write")
	flag.Parse()
	f, err := b.measure(context.Background())
	if err != nil {
		log.Fatal("bench: ", err)
	}
	content, err := json.MarshalIndent(f, "", "  ")
	if err == nil {
		fmt.Println(string(content))
		err = os.WriteFile(*out, append(content, '\n'), 0o666)
	}
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func (b *bench) measure(ctx context.Context) (f figures, err error) {
	ctx, stopPeers := context.WithCancel(ctx)
	defer stopPeers()
	scratch, err := os.MkdirTemp("", "hearsay-bench")
	if err != nil {
		return f, err
	}
	defer os.RemoveAll(scratch)
	if err := b.prepare(ctx, filepath.Join(scratch, "job.json")); err != nil {
		return f, err
	}
	weights, err := b.timeTraining(ctx)
	if err != nil {
		return f, err
	}
	if err := b.timePrediction(ctx, weights); err != nil {
		return f, err
	}
	if f, err = b.figures(); err != nil {
		return f, err
	}
	stopPeers()
	if f.ShippedSeconds, err = b.timeShipped(ctx); err != nil {
		return f, err
	}
	if f.ColdStartSeconds, err = timeColdStarts(); err != nil {
		return f, err
	}
	if f.FirstAnswerSeconds = f.ColdStartSeconds["shipped"]; b.fullRun != "" {
		f.FullRunSeconds, err = b.timeFullRun()
	}
	return f, err
}

func (b *bench) prepare(ctx context.Context, jobPath string) (err error) {
	if b.recipe, err = config.Load("default", task.A.Name); err != nil {
		return err
	}
	read, err := dataset.Read(ctx, corpus.Options{}, b.data)
	if err != nil {
		return err
	}
	bySplit := map[string][]thread.Thread{}
	for _, t := range read.Threads {
		bySplit[t.Split] = append(bySplit[t.Split], t)
	}
	if b.train, b.dev = bySplit[thread.Train], bySplit[thread.Dev]; b.train == nil || b.dev == nil {
		return fmt.Errorf("%s has no train and dev splits", b.data)
	}
	library := &model.Library{Progress: os.Stderr}
	if b.reader, err = reader.Fit(ctx, library, b.recipe.Network, task.A.Name, b.train); err != nil {
		return err
	}
	for _, row := range b.reader.Layout.TrainingRows(b.train) {
		b.tokens += row.Length()
	}
	content, err := json.Marshal(newJob(b.recipe, b.reader.Backbone.Name, b.reader.Layout, b.train, b.dev))
	if err == nil {
		err = os.WriteFile(jobPath, content, 0o666)
	}
	b.peers, b.training, b.predicting, b.rate = map[string]*peer{}, samples{}, samples{}, samples{}
	for _, name := range []string{"usual", "same", "onnx"} {
		if err == nil {
			b.peers[name], err = startPeer(ctx, b.python, name, jobPath)
		}
	}
	if err != nil {
		return err
	}
	if kernel.Available()[0].Name == "vnni" {
		if p, err := startPeer(ctx, b.python, avx2Peer, jobPath); err == nil {
			b.peers[avx2Peer] = p
		} else {
			log.Print("going on without ", err)
		}
	}
	return errors.Join(b.peersRound(slices.Concat(trainers, predictors), nil), b.peers["same"].do("rate", 1, &sample{}))
}

// timeTraining lets the peers work between our steps, and returns the weights so far.
func (b *bench) timeTraining(ctx context.Context) ([]byte, error) {
	model, err := models.New(b.reader, thread.Stances)
	if err != nil {
		return nil, err
	}
	defer model.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var started time.Time
	var peerErr error
	_, err = model.Train(ctx, b.train, models.Training{Observe: func(step models.Step) {
		if step.Done > 1 {
			b.training.of("ours").add(sample{1, float64(step.Total), time.Since(started).Seconds()})
		}
		if timed := step.Done - 1; timed > 0 && timed%ourSteps == 0 {
			log.Printf("training, round %d of %d", timed/ourSteps, b.rounds)
			peerErr = b.timeBareProduct()
			settle()
			peerErr = errors.Join(peerErr, b.peers["same"].do("rate", 1, b.rate.of("same")),
				b.peersRound(trainers, b.training))
			if peerErr != nil || timed/ourSteps == b.rounds {
				stop()
			}
		}
		started = time.Now()
	}})
	if peerErr != nil || !errors.Is(err, context.Canceled) {
		return nil, errors.Join(peerErr, err, errors.New("the rounds did not finish"))
	}
	var weights bytes.Buffer
	err = model.Save(&weights)
	return weights.Bytes(), err
}

// timeBareProduct does in our precision what "rate" does in peer.py.
func (b *bench) timeBareProduct() error {
	const tokens, times = 1024, 50
	c := b.reader.Backbone.Config
	backend, err := torch.Choose(b.recipe.Device, b.recipe.Precision)
	if err != nil {
		return err
	}
	var keeper torch.Keeper
	defer keeper.Close()
	return backend.Run(func(s *torch.Scope) {
		layer := s.Freeze(&keeper, s.Exp(s.Zeros(c.Inner, c.Width)), s.Zeros(c.Inner), false)
		x, started := s.Exp(s.Zeros(tokens, c.Width)), time.Now()
		for range times {
			s.Nested(func(s *torch.Scope) { s.Adapted(x, layer, torch.Tensor{}, torch.Tensor{}) })
		}
		b.rate.of("ours").add(
			sample{Work: float64(2 * times * tokens * c.Width * c.Inner), Seconds: time.Since(started).Seconds()},
		)
	})
}

func (b *bench) timeFullRun() (seconds float64, err error) {
	run := exec.Command("bin/pipeline", "run", "--task", task.A.Name, "--data", b.data, "--out", b.fullRun)
	run.Stderr = os.Stderr
	if err := run.Run(); err != nil {
		return 0, fmt.Errorf("pipeline run: %w", err)
	}
	metrics, err := model.ReadMetrics(rundir.At(b.fullRun))
	if err != nil {
		return 0, err
	}
	for _, epoch := range metrics.Stages[0].Curves[0] {
		seconds += epoch.Seconds
	}
	return seconds, nil
}
