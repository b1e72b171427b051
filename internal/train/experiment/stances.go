package experiment

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hearsay/internal/model"
	"hearsay/internal/rundir"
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

// stanceRun gives a verdict stances from a run of A: the out-of-fold ones for
// the threads that the run trained on, and its model's for all others.
type stanceRun struct {
	dir   rundir.Dir
	model *model.Model
	known map[string][]knownStances // by thread
}

type knownStances struct {
	posts     postDigests
	predicted model.Prediction
}

// findStanceRun checks the run that the setting stances names.
func findStanceRun(name string) (rundir.Dir, error) {
	run, builtIn := model.BuiltIn.Lookup(name)
	if builtIn {
		run = model.StanceRun(name)
	} else if !run.Has(probabilitiesFile(model.FoldsSplit)) {
		return run, fmt.Errorf("want bag, none, shipped, or a run of task A made with --folds: %s is missing",
			run.Path(probabilitiesFile(model.FoldsSplit)))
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

func stancePrint(name string) (string, error) {
	run, err := findStanceRun(name)
	if err != nil {
		return "", err
	}
	weights, err := run.Sub(rundir.ModelFolder).Fingerprint()
	outOfFold, _ := run.Read(probabilitiesFile(model.FoldsSplit)) // the shipped model has none
	return fmt.Sprintf("%x", sha256.Sum256(append(outOfFold, weights...))), err
}

// openStanceRun takes the shipped model's stances as they are, also for the threads that it trained on.
func (j *job) openStanceRun(ctx context.Context) (s *stanceRun, err error) {
	s = &stanceRun{known: map[string][]knownStances{}}
	if s.dir, err = findStanceRun(j.Recipe.Stances); err == nil && s.dir.Has(probabilitiesFile(model.FoldsSplit)) {
		err = j.readOutOfFold(ctx, s)
	}
	if err != nil {
		return nil, fmt.Errorf("stances=%s: %w", j.Recipe.Stances, err)
	}
	s.model, err = model.Open(ctx, &j.library, s.dir)
	return s, err
}

func (j *job) readOutOfFold(ctx context.Context, s *stanceRun) error {
	var outOfFold submission.Probabilities
	if err := rundir.ReadJSON(s.dir, probabilitiesFile(model.FoldsSplit), &outOfFold); err != nil {
		return err
	}
	digests, err := j.readDigests(ctx, s.dir)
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
	for _, t := range slices.Concat(j.data.Labelled, j.data.Test, j.data.Extra) {
		if known := s.known[t.ID]; known != nil && !known[0].posts.cover(t) {
			changed++
		}
	}
	if changed > 0 {
		j.Notef("warning: %d threads have other posts than under the same ids in %s, so its final model reads them",
			changed, s.dir.Name)
	}
	return nil
}

// readDigests makes those of a run of the first release anew, from data that has the run's checksum.
func (j *job) readDigests(ctx context.Context, run rundir.Dir) (digests map[string]postDigests, err error) {
	if run.Has(textsFile) {
		err = rundir.ReadJSON(run, textsFile, &digests)
		return digests, err
	}
	record, err := rundir.ReadRecord(run)
	if err != nil {
		return nil, err
	}
	quiet := NewRunner(Console{Results: io.Discard, Progress: io.Discard})
	var readable *partition
	for _, paths := range [][]string{j.Data, record.Paths()} {
		request := Request{Recipe: record.Recipe, Data: paths, Extra: record.Extra, Folds: record.Folds}
		again := &job{Runner: quiet, Request: request, task: record.Recipe.Task()}
		if again.data, err = again.dataset(ctx); err != nil {
			continue
		}
		if sum, _ := again.checksum(); sum == record.Checksum {
			return digestsByThread(again.data.Labelled), nil
		}
		readable = again.data
	}
	if err != nil {
		return nil, fmt.Errorf("it does not say which texts it read, and its data cannot be read again (%w); "+
			"do that run anew", err)
	}
	j.Notef("warning: %s does not say which texts it read, so they are taken from %s as it is now", run.Name, record.Data)
	return digestsByThread(readable.Labelled), nil
}

func (s *stanceRun) of(ctx context.Context, t thread.Thread) (model.Input, error) {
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

// copyInto lets a run of B predict when the run of A is gone.
func (s *stanceRun) copyInto(dir string) error {
	dir = filepath.Join(dir, rundir.StanceFolder)
	if err := os.CopyFS(filepath.Join(dir, rundir.ModelFolder), s.dir.Sub(rundir.ModelFolder).Files); err != nil {
		return err
	}
	if err := s.dir.Copy(rundir.MetricsFile, dir); err != nil {
		return err
	}
	return rundir.Seal(dir)
}
