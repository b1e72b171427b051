//go:build libtorch

package main

import (
	"fmt"

	"hearsay/internal/infer/kernel"
	"hearsay/internal/rundir"
	_ "hearsay/internal/train/allocator" // a program may tune malloc; the library may not
	"hearsay/internal/train/experiment"
	"hearsay/internal/train/results"
)

// figures is the file that bench writes.
type figures struct {
	TrainVsUsual float64 `json:"train_vs_usual"`
	TrainVsSame  float64 `json:"train_vs_same"`
	// These set our fastest kernels against the fastest peer.
	PredictVsUsual float64 `json:"predict_vs_usual"`
	PredictVsSame  float64 `json:"predict_vs_same"`
	// PredictVsSameAVX2 holds both Hearsay and ONNX Runtime to AVX2, on a processor that has more.
	PredictVsSameAVX2  float64            `json:"predict_vs_same_avx2,omitempty"`
	RecipeGain         float64            `json:"recipe_gain"`
	TrainSeconds       map[string]float64 `json:"train_seconds"`
	PredictSeconds     map[string]float64 `json:"predict_seconds"`
	ShippedSeconds     map[string]float64 `json:"shipped_seconds"`
	PeakMemory         map[string]float64 `json:"peak_memory_mib"`
	BareRate           map[string]float64 `json:"bare_matrix_gflops"`
	ShareOfBareRate    map[string]float64 `json:"share_of_bare_rate"` // of training, and of predicting with each set of kernels
	FirstAnswerSeconds float64            `json:"first_answer_seconds"`
	ColdStartSeconds   map[string]float64 `json:"cold_start_seconds"`
	// FullRunSeconds is the training time of a whole run, which checks the scaling.
	FullRunSeconds float64         `json:"full_run_seconds,omitempty"`
	Method         string          `json:"method"`
	Versions       rundir.Versions `json:"versions"`
}

func (b *bench) figures() (f figures, err error) {
	train, predict := b.training.scaled(), b.predicting.scaled()
	ours := predict["ours_"+kernel.Best().Name]
	f = figures{
		TrainVsUsual:    train["usual"] / train["ours"],
		TrainVsSame:     train["same"] / train["ours"],
		RecipeGain:      train["usual"] / train["same"],
		PredictVsUsual:  min(predict["usual"], predict["usual_onnx"]) / ours,
		PredictVsSame:   min(predict["same"], predict["same_onnx"]) / ours,
		TrainSeconds:    train,
		PredictSeconds:  predict,
		PeakMemory:      map[string]float64{"ours": float64(results.PeakMemory())},
		BareRate:        map[string]float64{},
		ShareOfBareRate: map[string]float64{},
		Method:          fmt.Sprintf("a sample, scaled: %d rounds, each with %d of our steps", b.rounds, ourSteps),
	}
	if peer, found := predict["same_onnx_avx2"]; found {
		f.PredictVsSameAVX2 = peer / predict["ours_avx2"]
	}
	// The frozen matmuls take two operations a weight. Training does them forward and backward.
	c := b.reader.Backbone.Config.Cut(b.recipe.Layers)
	perToken := float64(2 * c.Layers * c.Width * (4*c.Width + 2*c.Inner))
	for name, bare := range b.rate {
		reached := perToken * float64(b.devTokens) / predict[name]
		if seconds, trains := train[name]; trains {
			reached = 2 * perToken * float64(b.tokens*b.recipe.Epochs) / seconds
		}
		f.BareRate[name], f.ShareOfBareRate[name] = bare.Work/bare.Seconds/1e9, reached/(bare.Work/bare.Seconds)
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
