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

	"hearsay/corpus"
	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/thread"
)

const (
	finalStage = "final"
	// foldsPerCore are under way at once, so that five folds leave neither of two cores idle.
	foldsPerCore = 3
)

// stages trains and applies a model for each fold, and then the final one.
func (j *job) stages(ctx context.Context, common plan) ([]stage, error) {
	stages, err := j.foldStages(ctx, common)
	if err != nil || !j.hasFinalModel() {
		return stages, err
	}
	final := common
	final.train, final.dev, final.scored = j.data.Train, j.data.Dev, slices.Concat(j.data.Dev, j.data.Test)
	if final.recipe.FitBiases && j.data.Folds != nil {
		final.biases = j.data.biasFolds(stages)
	} else if final.recipe.FitBiases {
		final.train, final.biasThreads = corpus.HoldOut(final.train, heldOutShare, uint64(final.recipe.Seed))
	}
	done, err := j.stageOnce(ctx, finalStage, final,
		map[string][]thread.Thread{thread.Dev: j.data.Dev, thread.Test: j.data.Test})
	return append(stages, done), err
}

func (j *job) foldStages(ctx context.Context, common plan) (stages []stage, err error) {
	stages = make([]stage, j.data.foldCount())
	if j.foldsRunTogether(common) {
		return stages, j.foldsTogether(ctx, common, stages)
	}
	for fold := 0; fold < len(stages) && err == nil; fold++ {
		stages[fold], err = j.foldStage(ctx, common, fold)
	}
	return stages, err
}

// foldsRunTogether reports whether a network's matmuls are too small to gain by a second core.
func (j *job) foldsRunTogether(p plan) bool {
	kind := model.KindOf(p.recipe)
	small := kind.Network && !kind.Chains && p.recipe.PostEncoder != "sentence"
	return small && j.versions.Device == "cpu" && j.versions.Threads > 1
}

// foldsTogether gives each fold one core. Its numbers are those of a run on one core.
func (j *job) foldsTogether(ctx context.Context, common plan, stages []stage) error {
	console := Console{Progress: &lockedWriter{to: j.Progress}} // no bars, which would overwrite each other
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(foldsPerCore * j.versions.Threads)
	for fold := range stages {
		own := *j
		own.Runner = NewRunner(console) // a library is not safe for concurrent use
		own.library.OneCore = true
		group.Go(func() (err error) {
			defer own.Close()
			stages[fold], err = own.foldStage(ctx, common, fold)
			return err
		})
	}
	return group.Wait()
}

func (j *job) foldStage(ctx context.Context, p plan, fold int) (stage, error) {
	p.train, p.scored = j.data.fold(fold)
	return j.stageOnce(ctx, fmt.Sprint("fold-", fold+1), p, map[string][]thread.Thread{model.FoldsSplit: p.scored})
}

// stageOnce does a stage, unless an earlier process has.
func (j *job) stageOnce(ctx context.Context, name string, p plan, scored map[string][]thread.Thread) (stage, error) {
	p.name, p.work = p.recipe.Name+", "+name, filepath.Join(p.work, name)
	done, err := rundir.Once(p.work+".json", func() (stage, error) { return j.stage(ctx, p, scored) })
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
