// Package stances gives a verdict its stances from a run of A: the out-of-fold ones for
// the threads that the run trained on, and its model's for all others.
package stances

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hearsay/internal/model"
	"hearsay/internal/progress"
	"hearsay/internal/rundir"
	"hearsay/internal/train/partition"
	"hearsay/submission"
	"hearsay/thread"
)

// textsFile, in a run of A with folds, holds a digest of each post that it predicted, by thread and post.
const textsFile = "folds-texts.json"

// postDigests tells whether posts are the ones that were predicted, where their ids alone do not.
type postDigests map[string]string

// plainID undoes QualifyPostIDs.
func plainID(threadID, postID string) string { return strings.TrimPrefix(postID, threadID+"/") }

func digestsOf(t thread.Thread) postDigests {
	digests := make(postDigests, len(t.Posts))
	for _, post := range t.Posts {
		sum := sha256.Sum256([]byte(plainID(t.ID, post.Parent) + "\x00" + post.Text))
		digests[plainID(t.ID, post.ID)] = fmt.Sprintf("%x", sum[:8])
	}
	return digests
}

func digestsByThread(threads []thread.Thread) map[string]postDigests {
	digests := make(map[string]postDigests, len(threads))
	for _, t := range threads {
		digests[t.ID] = digestsOf(t)
	}
	return digests
}

// cover reports whether they are of this thread, or of one that it was cut from.
func (d postDigests) cover(t thread.Thread) bool {
	for id, digest := range digestsOf(t) {
		if d[id] != digest {
			return false
		}
	}
	return true
}

// Run is the run that the setting stances names.
type Run struct {
	dir   rundir.Dir
	model *model.Model
	known map[string][]knownStances // by thread
}

type knownStances struct {
	posts     postDigests
	predicted model.Prediction
}

// find checks the run that the setting stances names.
func find(name string) (rundir.Dir, error) {
	run, builtIn := model.BuiltIn.Lookup(name)
	if builtIn {
		run = model.StanceRun(name)
	} else if !hasFolds(run) && !run.Sub(rundir.ModelFolder).Has(rundir.TrainedFile) {
		return run, wantFolds(run)
	}
	stored, err := model.Find(run)
	switch {
	case err != nil:
		return run, err
	case !stored.Task().Posts:
		return run, fmt.Errorf("that is a run of task %s, not A", stored.Recipe.TaskName)
	case stored.Task().Own:
		return run, fmt.Errorf("a verdict reads %s, and that run has the classes %s; set stances=none",
			strings.Join(thread.Stances, ", "), strings.Join(stored.Classes, ", "))
	}
	return run, run.Verify()
}

func hasFolds(run rundir.Dir) bool { return run.Has(rundir.ProbabilitiesFile(model.FoldsSplit)) }

func wantFolds(run rundir.Dir) error {
	return fmt.Errorf("want bag, none, shipped, a run of task A made with --folds, "+
		"or one that was trained on other threads: %s is missing", run.Path(rundir.ProbabilitiesFile(model.FoldsSplit)))
}

// checkUnseen refuses a run without folds whose stances would be too good, since it has learnt them.
func checkUnseen(run rundir.Dir, data *partition.Data) error {
	learnt := model.Trained{}
	if _, err := learnt.Read(run.Sub(rundir.ModelFolder)); err != nil {
		return err
	}
	if slices.ContainsFunc(slices.Concat(data.Labelled, data.Extra), learnt.Has) {
		return wantFolds(run)
	}
	return nil
}

// Fingerprint sums up all that a verdict takes from the named run.
func Fingerprint(name string) (string, error) {
	run, err := find(name)
	if err != nil {
		return "", err
	}
	weights, err := run.Sub(rundir.ModelFolder).Fingerprint()
	outOfFold, _ := run.Read(rundir.ProbabilitiesFile(model.FoldsSplit)) // the shipped model has none
	return fmt.Sprintf("%x", sha256.Sum256(append(outOfFold, weights...))), err
}

// Shared remembers what each built-in model has said, so that the runs of a sweep read a thread once.
type Shared map[string]map[string][]knownStances

// Open takes a built-in model's stances as they are, also for the threads that it trained on.
func (shared Shared) Open(
	ctx context.Context, library *model.Library, log progress.Log, data *partition.Data,
) (s *Run, err error) {
	name := data.Request.Recipe.Stances
	s = &Run{known: map[string][]knownStances{}}
	_, builtIn := model.BuiltIn.Lookup(name)
	if known, found := shared[name]; found {
		s.known = known
	} else if builtIn {
		shared[name] = s.known
	}
	if s.dir, err = find(name); err == nil && hasFolds(s.dir) {
		err = s.readOutOfFold(ctx, log, data)
	} else if err == nil && !builtIn {
		err = checkUnseen(s.dir, data)
	}
	if err != nil {
		return nil, fmt.Errorf("stances=%s: %w", name, err)
	}
	s.model, err = model.Open(ctx, library, s.dir)
	return s, err
}

func (s *Run) readOutOfFold(ctx context.Context, log progress.Log, data *partition.Data) error {
	var outOfFold submission.Probabilities
	if err := rundir.ReadJSON(s.dir, rundir.ProbabilitiesFile(model.FoldsSplit), &outOfFold); err != nil {
		return err
	}
	digests, err := readDigests(ctx, log, s.dir, data.Request.Data)
	if err != nil {
		return err
	}
	for post, item := range outOfFold.Items {
		if s.known[item.Thread] == nil {
			empty := model.Prediction{Classes: map[string][]float64{}, Bases: map[string][]float64{}}
			s.known[item.Thread] = []knownStances{{digests[item.Thread], empty}}
		}
		known := &s.known[item.Thread][0].predicted
		for _, id := range []string{post, plainID(item.Thread, post)} {
			known.Classes[id], known.Bases[id] = item.P, item.Basis
		}
		known.Claim = cmp.Or(known.Claim, item.Claim)
	}
	changed := 0
	for _, t := range slices.Concat(data.Labelled, data.Test, data.Extra) {
		if known := s.known[t.ID]; known != nil && !known[0].posts.cover(t) {
			changed++
		}
	}
	if changed > 0 {
		log.Notef("warning: %d threads have other posts than under the same ids in %s, so its final model reads them",
			changed, s.dir.Name)
	}
	return nil
}

// readDigests makes those of a run without textsFile anew, from data that has the run's checksum.
func readDigests(
	ctx context.Context, log progress.Log, run rundir.Dir, ownData []string,
) (digests map[string]postDigests, err error) {
	if run.Has(textsFile) {
		err = rundir.ReadJSON(run, textsFile, &digests)
		return digests, err
	}
	record, err := rundir.ReadRecord(run)
	if err != nil {
		return nil, err
	}
	quiet := &partition.Loader{Log: progress.To(nil)}
	var readable *partition.Data
	for _, paths := range [][]string{ownData, record.Paths()} {
		request := partition.Request{Recipe: record.Recipe, Data: paths, Extra: record.Extra, Folds: record.Folds}
		var again *partition.Data
		if again, err = quiet.Load(ctx, request); err != nil {
			continue
		}
		if sum, _ := again.Checksum(""); sum == record.Checksum {
			return digestsByThread(again.Labelled), nil
		}
		readable = again
	}
	if err != nil {
		return nil, fmt.Errorf("it does not say which texts it read, and its data cannot be read again (%w); "+
			"do that run anew", err)
	}
	log.Notef("warning: %s does not say which texts it read, so they are taken from %s as it is now",
		run.Name, record.Data)
	return digestsByThread(readable.Labelled), nil
}

// Of returns a thread with its stances.
func (s *Run) Of(ctx context.Context, t thread.Thread) (model.Input, error) {
	for _, known := range s.known[t.ID] {
		if known.posts.cover(t) {
			return s.model.InputOf(t, known.predicted), nil
		}
	}
	predicted, err := s.model.Predict(ctx, model.Input{Thread: t})
	if err != nil {
		return model.Input{}, err
	}
	s.known[t.ID] = append(s.known[t.ID], knownStances{digestsOf(t), predicted})
	return s.model.InputOf(t, predicted), nil
}

// CopyInto lets a model of threads predict when the run of A is gone.
func (s *Run) CopyInto(dir string) error {
	dir = filepath.Join(dir, rundir.StanceFolder)
	if err := os.RemoveAll(dir); err != nil { // what an interrupted run left
		return err
	}
	if err := os.CopyFS(filepath.Join(dir, rundir.ModelFolder), s.dir.Sub(rundir.ModelFolder).Files); err != nil {
		return err
	}
	if err := s.dir.Copy(rundir.MetricsFile, dir); err != nil {
		return err
	}
	return rundir.Seal(dir)
}

// Close frees the run's model.
func (s *Run) Close() { s.model.Close() }

// WriteDigests records, in a run of A with folds, which texts it predicted.
func WriteDigests(dir string, threads []thread.Thread) error {
	return rundir.WriteJSON(filepath.Join(dir, textsFile), digestsByThread(threads))
}
