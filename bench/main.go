//go:build libtorch

// Command bench times the default recipe of subtask A beside PyTorch and ONNX Runtime,
// taking turns on the same cores. `make bench` runs it; docs/speed.md has the method.
package main

import (
	"bytes"
	"cmp"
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
	"hearsay/internal/infer/schedule"
	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/internal/torch"
	_ "hearsay/internal/train/allocator" // a program may tune malloc; the library may not
	"hearsay/internal/train/experiment"
	"hearsay/internal/train/results"
	"hearsay/models"
	"hearsay/task"
	"hearsay/thread"
)

// ourSteps are timed in a round of training.
const ourSteps = 12

// figures is the file that bench writes.
type figures struct {
	TrainVsUsual       float64            `json:"train_vs_usual"`
	TrainVsSame        float64            `json:"train_vs_same"`
	PredictVsUsual     float64            `json:"predict_vs_usual"`
	PredictVsSame      float64            `json:"predict_vs_same"` // against the faster peer
	RecipeGain         float64            `json:"recipe_gain"`
	TrainSeconds       map[string]float64 `json:"train_seconds"`
	PredictSeconds     map[string]float64 `json:"predict_seconds"`
	PeakMemory         map[string]float64 `json:"peak_memory_mib"`
	BareRate           map[string]float64 `json:"bare_matrix_gflops"`
	ShareOfBareRate    map[string]float64 `json:"share_of_bare_rate"`
	FirstAnswerSeconds float64            `json:"first_answer_seconds"`
	ColdStartSeconds   map[string]float64 `json:"cold_start_seconds"`
	// FullRunSeconds is the training time of a whole run, which checks the scaling.
	FullRunSeconds float64         `json:"full_run_seconds,omitempty"`
	Method         string          `json:"method"`
	Versions       rundir.Versions `json:"versions"`
}

type bench struct {
	data, python, fullRun string
	rounds                int

	recipe     config.Recipe
	reader     *models.Reader
	config     models.Config
	train, dev []thread.Thread
	tokens     int // of an epoch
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
	library := &models.Library{Progress: os.Stderr}
	backbone, err := library.Backbone(ctx, b.recipe.Backbone)
	if err != nil {
		return err
	}
	if b.reader, err = library.FitReader(ctx, b.recipe.Network, task.A.Name, b.train); err != nil {
		return err
	}
	for _, row := range b.reader.Layout.TrainingRows(b.train) {
		b.tokens += row.Length()
	}
	b.config = backbone.Config
	content, err := json.Marshal(newJob(b.recipe, backbone.Name, b.reader.Layout, b.train, b.dev))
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

// timePrediction has us predict all of dev, a share in each round.
func (b *bench) timePrediction(ctx context.Context, weights []byte) error {
	model, err := models.Load(b.reader, thread.Stances, "weights", weights)
	if err != nil {
		return err
	}
	defer model.Close()
	for threads := range slices.Chunk(b.dev, (len(b.dev)+b.rounds-1)/b.rounds) {
		log.Print("predicting")
		started := time.Now()
		queue := schedule.NewQueue(ctx, func(ctx context.Context, t thread.Thread) (thread.Reading, error) {
			_, err := model.Predict(ctx, t)
			return thread.Reading{}, err
		}, func(thread.Thread, thread.Reading) error { return nil })
		for _, t := range threads {
			err = cmp.Or(err, queue.Add(t))
		}
		if err := cmp.Or(queue.Wait(), err); err != nil {
			return err
		}
		b.predicting.of("ours").add(sample{float64(len(threads)), float64(len(b.dev)), time.Since(started).Seconds()})
		if err := b.peersRound(predictors, b.predicting); err != nil {
			return err
		}
	}
	return nil
}

// timeBareProduct does in our precision what "rate" does in peer.py.
func (b *bench) timeBareProduct() error {
	const tokens, times = 1024, 50
	backend, err := torch.Choose(b.recipe.Device, b.recipe.Precision)
	if err != nil {
		return err
	}
	var keeper torch.Keeper
	defer keeper.Close()
	return backend.Run(func(s *torch.Scope) {
		layer := s.Freeze(&keeper, s.Exp(s.Zeros(b.config.Inner, b.config.Width)), s.Zeros(b.config.Inner), false)
		x, started := s.Exp(s.Zeros(tokens, b.config.Width)), time.Now()
		for range times {
			s.Nested(func(s *torch.Scope) { s.Adapted(x, layer, torch.Tensor{}, torch.Tensor{}) })
		}
		b.rate.of("ours").add(
			sample{Work: float64(2 * times * tokens * b.config.Width * b.config.Inner), Seconds: time.Since(started).Seconds()},
		)
	})
}

func (b *bench) figures() (f figures, err error) {
	scale := func(all samples) map[string]float64 {
		seconds := map[string]float64{}
		for name, s := range all {
			seconds[name] = s.scaled()
		}
		return seconds
	}
	train, predict := scale(b.training), scale(b.predicting)
	f = figures{
		TrainVsUsual:   train["usual"] / train["ours"],
		TrainVsSame:    train["same"] / train["ours"],
		RecipeGain:     train["usual"] / train["same"],
		PredictVsUsual: predict["usual"] / predict["ours"],
		PredictVsSame:  min(predict["same"], predict["same_onnx"]) / predict["ours"],
		TrainSeconds:   train,
		PredictSeconds: predict,
		PeakMemory: map[string]float64{
			"ours": float64(results.PeakMemory()),
		},
		BareRate:        map[string]float64{},
		ShareOfBareRate: map[string]float64{},
		Method:          fmt.Sprintf("a sample, scaled: %d rounds, each with %d of our steps", b.rounds, ourSteps),
	}
	// The frozen products, forward and backward, at two operations a weight.
	work := float64(
		2 * 2 * b.recipe.Layers * b.config.Width * (4*b.config.Width + 2*b.config.Inner) * b.tokens * b.recipe.Epochs,
	)
	for name, rate := range b.rate {
		f.BareRate[name], f.ShareOfBareRate[name] = rate.Work/rate.Seconds/1e9, work/train[name]/(rate.Work/rate.Seconds)
	}
	for _, p := range b.peers {
		var memory sample
		if err := p.do("memory", 1, &memory); err != nil {
			return f, err
		}
		f.PeakMemory[p.name] = memory.Work
	}
	f.Versions, err = experiment.VersionsFor(b.recipe.Device, b.recipe.Precision)
	return f, err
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
