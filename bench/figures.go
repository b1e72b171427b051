//go:build libtorch

package main

import (
	"fmt"

	"hearsay/internal/infer/backbone"
	"hearsay/internal/rundir"
)

// figures is the file that bench writes.
type figures struct {
	TrainVsUsual float64 `json:"train_vs_usual"`
	TrainVsSame  float64 `json:"train_vs_same"`
	// These set our fastest kernels against the fastest peer.
	PredictVsUsual float64 `json:"predict_vs_usual"`
	PredictVsSame  float64 `json:"predict_vs_same"`
	// PredictVsONNX is by our set of kernels. Against avx2, ONNX Runtime is held to AVX2 too.
	PredictVsONNX  map[string]float64   `json:"predict_vs_onnx"`
	RecipeGain     float64              `json:"recipe_gain"`
	TrainSeconds   map[string]float64   `json:"train_seconds"`
	PredictSeconds map[string]float64   `json:"predict_seconds"`
	TrainRounds    map[string][]float64 `json:"train_seconds_by_round"`
	PredictRounds  map[string][]float64 `json:"predict_seconds_by_round"`
	// ShippedSeconds is what each model that ships takes for dev, verdicts and all.
	ShippedSeconds     map[string]float64 `json:"shipped_seconds"`
	PeakMemory         map[string]float64 `json:"peak_memory_mib"` // in training
	BareRate           map[string]float64 `json:"bare_matrix_gflops"`
	ShareOfBareRate    map[string]float64 `json:"share_of_bare_rate"` // in training, and by our set of kernels
	FirstAnswerSeconds float64            `json:"first_answer_seconds"`
	ColdStartSeconds   map[string]float64 `json:"cold_start_seconds"`
	InterfaceSeconds   map[string]float64 `json:"interface_seconds"`
	// FullRunSeconds is the training time of a whole run, which checks the scaling.
	FullRunSeconds float64         `json:"full_run_seconds,omitempty"`
	Layers         map[string]int  `json:"layers"`
	Posts          map[string]int  `json:"posts"`
	DevTokens      map[string]int  `json:"dev_tokens"` // in the rows, and computed once their shared context is taken out
	Method         string          `json:"method"`
	Versions       rundir.Versions `json:"versions"`
}

func newFigures(rounds int) *figures {
	return &figures{
		PredictVsONNX: map[string]float64{}, PeakMemory: map[string]float64{}, BareRate: map[string]float64{},
		ShareOfBareRate: map[string]float64{}, Layers: map[string]int{}, Posts: map[string]int{}, DevTokens: map[string]int{},
		Method: fmt.Sprintf("a sample, scaled: %d rounds, each with %d of our steps and all of dev", rounds, ourSteps),
	}
}

// setShares compares the rate of the frozen matmuls over a whole job with their bare rate.
func (f *figures) setShares(c backbone.Config, tokens int, seconds map[string]float64, bare samples) {
	operations := 2 * float64(tokens) * float64(c.Layers*c.Width*(4*c.Width+2*c.Inner))
	for name := range bare {
		total := bare.total(name)
		rate := total.Work / total.Seconds
		f.BareRate[name], f.ShareOfBareRate[name] = rate/1e9, operations/seconds[name]/rate
	}
}

// sample is timed work, out of a whole job.
type sample struct{ Work, Whole, Seconds float64 }

func (s sample) plus(more sample) sample {
	return sample{s.Work + more.Work, more.Whole, s.Seconds + more.Seconds}
}

// scaled returns the seconds of the whole job.
func (s sample) scaled() float64 { return s.Seconds * s.Whole / s.Work }

// samples holds each round's work by who did it.
type samples map[string][]sample

func (s samples) add(name string, round sample) { s[name] = append(s[name], round) }

func (s samples) total(name string) (total sample) {
	for _, round := range s[name] {
		total = total.plus(round)
	}
	return total
}

func (s samples) scaled() (overall map[string]float64, byRound map[string][]float64) {
	overall, byRound = map[string]float64{}, map[string][]float64{}
	for name, rounds := range s {
		overall[name] = s.total(name).scaled()
		for _, round := range rounds {
			byRound[name] = append(byRound[name], round.scaled())
		}
	}
	return overall, byRound
}
