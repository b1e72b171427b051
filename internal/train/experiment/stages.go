package experiment

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"hearsay/internal/dataset"
	"hearsay/internal/model"
	"hearsay/internal/progress"
	"hearsay/internal/rundir"
	"hearsay/internal/train/partition"
	"hearsay/internal/train/results"
	"hearsay/thread"
)

const (
	finalStage = "final"
	// foldsPerCore are under way at once, so that five folds leave neither of two cores idle.
	foldsPerCore = 3
)

// validator scores a plan on threads that its models did not train on.
type validator struct {
	trainer  *trainer
	versions rundir.Versions
}

// stages trains and applies a model for each fold, and then the final one.
func (v validator) stages(ctx context.Context, common plan) ([]results.Stage, error) {
	stages, err := v.foldStages(ctx, common)
	if err != nil || !v.trainer.data.HasFinalModel() {
		return stages, err
	}
	final, data := common, v.trainer.data
	final.train, final.dev, final.scored = data.Train, data.Dev, slices.Concat(data.Dev, data.Test)
	if final.recipe.FitBiases && data.Folds != nil {
		final.biases = biasFolds(data, stages)
	} else if final.recipe.FitBiases {
		final.train, final.biasThreads = dataset.HoldOut(final.train, partition.HeldOutShare, uint64(final.recipe.Seed))
	}
	done, err := v.stageOnce(ctx, finalStage, final,
		map[string][]thread.Thread{thread.Dev: data.Dev, thread.Test: data.Test})
	return append(stages, done), err
}

func (v validator) foldStages(ctx context.Context, common plan) (stages []results.Stage, err error) {
	stages = make([]results.Stage, v.trainer.data.FoldCount())
	if v.foldsRunTogether(common) {
		return stages, v.foldsTogether(ctx, common, stages)
	}
	for fold := 0; fold < len(stages) && err == nil; fold++ {
		stages[fold], err = v.foldStage(ctx, common, fold)
	}
	return stages, err
}

// foldsRunTogether reports whether a network's matmuls are too small to gain by a second core.
func (v validator) foldsRunTogether(p plan) bool {
	kind := model.KindOf(p.recipe)
	small := kind.Network && !kind.Chains && p.recipe.PostEncoder != "sentence"
	return small && v.versions.Device == "cpu" && v.versions.Threads > 1
}

// foldsTogether gives each fold one core. Its numbers are those of a run on one core.
func (v validator) foldsTogether(ctx context.Context, common plan, stages []results.Stage) error {
	log := progress.Log{Out: &lockedWriter{to: v.trainer.Out}} // no bars, which would overwrite each other
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(foldsPerCore * v.versions.Threads)
	for fold := range stages {
		own := *v.trainer
		own.Log, own.library = log, &model.Library{Progress: log.Out, OneCore: true}
		group.Go(func() (err error) {
			defer own.library.Close()
			stages[fold], err = validator{&own, v.versions}.foldStage(ctx, common, fold)
			return err
		})
	}
	return group.Wait()
}

func (v validator) foldStage(ctx context.Context, p plan, fold int) (results.Stage, error) {
	p.train, p.scored = v.trainer.data.Fold(fold)
	return v.stageOnce(ctx, fmt.Sprint("fold-", fold+1), p, map[string][]thread.Thread{model.FoldsSplit: p.scored})
}

// stageOnce does a stage, unless an earlier process has.
func (v validator) stageOnce(
	ctx context.Context, name string, p plan, scored map[string][]thread.Thread,
) (results.Stage, error) {
	p.name, p.work = p.recipe.Name+", "+name, filepath.Join(p.work, name)
	done, err := rundir.Once(p.work+".json", func() (results.Stage, error) { return v.stage(ctx, p, scored) })
	if done.Name = name; err == nil && name != finalStage {
		err = os.RemoveAll(p.work)
	}
	return done, err
}

type lockedWriter struct {
	mutex sync.Mutex
	to    io.Writer
}

func (w *lockedWriter) Write(p []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.to.Write(p)
}
