package learner

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"path/filepath"

	"hearsay/chain"
	"hearsay/corpus"
	"hearsay/internal/atomicfile"
	"hearsay/internal/config"
	"hearsay/internal/progress"
	"hearsay/internal/rundir"
	"hearsay/models"
	"hearsay/models/bag"
)

const (
	weightsFile   = "weights.safetensors"
	stoppingShare = 0.1
)

func init() {
	for name, traits := range models.Networks() {
		kind := Kind{
			Covers: wholeThreads, Chains: traits.Chains, Continues: traits.Corpora,
			UsesBackbone: func(r config.Recipe) bool { return models.Settings(r.Network).UsesBackbone() },
			New:          func(r config.Recipe) Learner { return networkLearner{models.Settings(r.Network), r.Mix} },
		}
		if traits.Chains {
			kind.Covers, kind.Check = anyTask, checkLayout
		}
		Register(name, kind)
	}
}

func checkLayout(r config.Recipe) error {
	switch {
	case (r.Layout == chain.Whole) == r.Task().Posts:
		return fmt.Errorf("layout=%s does not fit task %s: B and rumour take thread, A the others", r.Layout, r.TaskName)
	case r.Layout == chain.Tree && !models.Networks()[r.Model].Trees:
		return fmt.Errorf("model=%s reads chains: set layout to pairs, context or roles", r.Model)
	}
	return nil
}

func hasSideHeads(r config.Recipe) bool {
	return models.Networks()[r.Model].Trees && r.Layout == chain.Tree
}

// networkLearner trains any network of package models.
type networkLearner struct {
	settings models.Settings
	mix      config.Mix
}

func (l networkLearner) Fit(ctx context.Context, t Training) (learned Learned, err error) {
	figure := "dev macro-F1"
	if l.settings.Patience > 0 {
		t.Threads, t.Watched = corpus.HoldOut(t.Threads, stoppingShare, uint64(l.settings.Seed))
		figure = "held-out macro-F1"
	}
	network, fitted, err := l.build(ctx, t)
	if err != nil {
		return learned, err
	}
	defer network.Close()
	meter := t.Log.Meter(t.Name)
	defer meter.Clear()
	learned = Learned{
		Fitted: fitted, checkpoint: filepath.Join(t.Work, fmt.Sprintf("seed-%d.checkpoint", l.settings.Seed)),
	}
	loop := models.Training{
		Checkpoint: learned.checkpoint, Observe: t.observer(meter, figure), Extra: t.Extra, Lessons: t.Lessons,
	}
	if len(t.Watched) > 0 {
		inTraining := &Model{Task: t.Task, members: []Member{networkMember(network)}}
		loop.Evaluate = func(ctx context.Context) (float64, error) { return t.Score(ctx, inTraining, t.Watched) }
	}
	if learned.Curve, err = network.Train(ctx, t.Threads, loop); err != nil {
		return learned, err
	}
	if err := l.storeBag(t); err != nil {
		return learned, err
	}
	sum := sha256.New()
	err = atomicfile.Write(filepath.Join(t.Dir, weightsFile), func(w io.Writer) error {
		return network.Save(io.MultiWriter(w, sum))
	})
	learned.Checksum = hex.EncodeToString(sum.Sum(nil))
	return learned, err
}

// build returns the network with the weights that training starts from.
func (l networkLearner) build(ctx context.Context, t Training) (*models.Model, models.Fitted, error) {
	reader, err := t.Library.FitReader(ctx, l.settings, t.Task.Name, t.Threads)
	if err != nil {
		return nil, models.Fitted{}, err
	}
	for _, extra := range t.Extra {
		reader.Fitted.Corpora = append(reader.Fitted.Corpora, extra.Name)
	}
	network, err := models.New(reader, t.Task.Classes)
	if err != nil || t.Start == nil {
		return network, reader.Fitted, err
	}
	content, err := readWeights(*t.Start)
	if err == nil {
		err = network.StartFrom(t.Start.Dir.Path(weightsFile), content)
	}
	if err != nil {
		network.Close()
	}
	return network, reader.Fitted, err
}

func (l networkLearner) storeBag(t Training) error {
	switch {
	case l.mix.BagShare == 0:
		return nil
	case t.BagFrom == nil || !t.BagFrom.mixesBag():
		return fitBagStances(t.Threads, t.Task.Classes, t.Dir) // it has no bias for another corpus
	}
	words, err := bag.LoadStanceFS(t.BagFrom.Dir.Files, t.BagFrom.Dir.Name)
	if err != nil {
		return err
	}
	return words.Save(t.Dir)
}

// observer follows the training loop; figure names what it evaluates after each epoch.
func (t Training) observer(meter *progress.Meter, figure string) func(models.Step) {
	started, epochs := false, 0
	return func(step models.Step) {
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

func readWeights(stored Stored) ([]byte, error) {
	content, err := stored.Dir.Read(weightsFile)
	if sum := sha256.Sum256(content); err == nil && hex.EncodeToString(sum[:]) != stored.Checksum {
		return nil, fmt.Errorf("%s is damaged: its checksum is not the one in %s",
			stored.Dir.Path(weightsFile), rundir.ManifestFile)
	}
	return content, err
}

func (l networkLearner) Open(ctx context.Context, library *models.Library, stored Stored) (Member, error) {
	content, err := readWeights(stored)
	if err != nil {
		return Member{}, err
	}
	reader, err := library.Reader(ctx, l.settings, stored.Fitted)
	if err != nil {
		return Member{}, err
	}
	network, err := models.Load(reader, stored.Classes, stored.Dir.Path(weightsFile), content)
	if err != nil {
		return Member{}, err
	}
	return networkMember(network), nil
}

func networkMember(network *models.Model) Member {
	return Member{
		Predict: func(ctx context.Context, in Input) (models.Prediction, error) { return network.Read(ctx, in.Thread) },
		Explain: network.Explain,
		Close:   network.Close,
	}
}
