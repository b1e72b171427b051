package recipe

import (
	"context"
	"io"

	"hearsay/corpus"
	"hearsay/internal/atomicfile"
	"hearsay/internal/experiment"
	"hearsay/internal/rundir"
	"hearsay/thread"
)

// The names that stand for data in place of a path.
const (
	OfficialData = experiment.OfficialData
	SampleData   = experiment.SampleData
)

// FormatVersion numbers the layout of a run's folder and of its model.
const FormatVersion = rundir.FormatVersion

// ErrBusy is wrapped when another process is working in a run's folder.
var ErrBusy = rundir.ErrBusy

type (
	// Console is where a run talks to people.
	Console = experiment.Console
	// Metrics is a run's metrics.json.
	Metrics = experiment.Metrics
	// Scores holds the figures of each split that has labels and was predicted.
	Scores = experiment.Scores
	// StageMetrics is one fold, or the final model.
	StageMetrics = experiment.StageMetrics
	// Early is the accuracy on threads that are cut short.
	Early = experiment.Early
	// EarlyPoint is the accuracy with at most so many posts or minutes.
	EarlyPoint = experiment.EarlyPoint
	// Sequence is what a model reads for one prediction.
	Sequence = experiment.Sequence
	// Versions names what a figure was computed with.
	Versions = rundir.Versions
)

// Record is a run's run.json: it says what the run is, so that it can be repeated.
type Record struct {
	Format int      `json:"format"`
	Recipe Recipe   `json:"recipe"`
	Data   string   `json:"data"`
	Extra  []string `json:"extra,omitempty"`
	Folds  string   `json:"folds,omitempty"`
	// Checksum covers the threads as they were read, and their folds.
	Checksum string   `json:"checksum"`
	Versions Versions `json:"versions"`
	// Members are the runs that an ensemble averages; it has no recipe or data of its own.
	Members []string `json:"members,omitempty"`
}

// Request is one run.
type Request struct {
	Recipe Recipe
	Data   string   // a path, or the name of data; empty is RumourEval 2019, downloaded
	Extra  []string // more threads for A and B, or expansion sets for A; side files for rumour
	Folds  string   // event, random, a file, or empty
	Out    string
}

// request has the paths in more read with Data.
func (r Request) request(more []string) experiment.Request {
	return experiment.Request{
		Recipe: r.Recipe.grouped(), Data: joinPaths(r.Data, more), Extra: r.Extra, Folds: r.Folds, Out: r.Out,
	}
}

func joinPaths(first string, more []string) []string {
	if first == "" {
		return nil
	}
	return append([]string{first}, more...)
}

func splitPaths(paths []string) (first string, more []string) {
	if len(paths) == 0 {
		return "", nil
	}
	return paths[0], paths[1:]
}

// Runner carries out runs one after another. They share their backbones, and their data, which it reads once.
type Runner struct {
	Console
	inner *experiment.Runner
}

// NewRunner returns a runner that talks to console.
func NewRunner(console Console) *Runner { return &Runner{console, experiment.NewRunner(console)} }

func (r *Runner) runner() *experiment.Runner {
	r.inner.Console = r.Console
	return r.inner
}

// Close frees what the runs shared.
func (r *Runner) Close() { r.inner.Close() }

// Run trains and scores, and returns the figures. Given a folder with the same
// run in it, it goes on from where that stopped, or returns its figures if it finished.
func (r *Runner) Run(ctx context.Context, request Request) (metrics Metrics, err error) {
	return r.runner().Run(ctx, request.request(nil))
}

// Sequences returns what the recipe's model reads to label a post or, in tasks B and rumour, that post's thread.
func (r *Runner) Sequences(
	ctx context.Context, recipe Recipe, threads []thread.Thread, postID string,
) ([]Sequence, error) {
	return r.runner().Sequences(ctx, recipe.grouped(), threads, postID)
}

// ReadData reads paths, and what the names of data among them stand for, as one input.
func ReadData(ctx context.Context, data string, beside ...string) (*corpus.Corpus, error) {
	return experiment.ReadData(ctx, corpus.Options{}, append([]string{data}, beside...)...)
}

// Ensemble averages finished runs into the folder out, and returns the figures
// of each task. Runs of A and of B together make one answer for both.
func Ensemble(runs []string, out string) (figures []Metrics, err error) {
	return experiment.Ensemble(runs, out)
}

// ReadMetrics returns the figures of a finished run.
func ReadMetrics(run Place) (metrics Metrics, err error) {
	return experiment.ReadMetrics(rundir.Dir(run))
}

// Caveat tells readers what a verdict is worth, by the figures of the runs behind it.
func Caveat(runs ...Metrics) string { return experiment.Caveat(runs...) }

// ThreadsBeside returns the thread of each post, from the probabilities that a
// run keeps beside its answers. It is nil for an answer that lies in no run.
func ThreadsBeside(answerPath string) map[string]string { return experiment.ThreadsBeside(answerPath) }

// VersionsFor resolves a device and a precision on this machine.
func VersionsFor(device, precision string) (Versions, error) {
	return experiment.VersionsFor(device, precision)
}

// PeakMemory returns the most memory that this process has held, in MiB.
func PeakMemory() int { return experiment.PeakMemory() }

// WriteFile makes a file appear whole or not at all.
func WriteFile(path string, write func(io.Writer) error) error { return atomicfile.Write(path, write) }
