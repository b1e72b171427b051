package recipe

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"hearsay/models"
	"hearsay/submission"
	"hearsay/thread"
)

// stanceFolder, in a run of B, is a copy of the run of A that gave it stances.
const stanceFolder = "stances"

// stanceRun gives a verdict stances from a run of A: the out-of-fold ones for
// the threads that the run trained on, and its model's for all others.
type stanceRun struct {
	place Place
	model *Model
	known map[string]models.Prediction // by thread
}

// openStanceRun takes the shipped model's stances as they are, also for the threads that it trained on.
func openStanceRun(ctx context.Context, library *models.Library, dir string) (s *stanceRun, err error) {
	s = &stanceRun{place: Folder(dir), known: map[string]models.Prediction{}}
	if dir == ShippedModel {
		s.place, _ = shippedRun().StanceRun()
	} else if err := s.readOutOfFold(); err != nil {
		return nil, fmt.Errorf("stances=%s: %w", dir, err)
	}
	s.model, err = OpenModel(ctx, library, s.place)
	return s, err
}

func (s *stanceRun) readOutOfFold() error {
	var outOfFold submission.Probabilities
	if err := readJSON(s.place, probabilitiesFile(foldsSplit), &outOfFold); err != nil {
		return fmt.Errorf("want bag, none, shipped, or a run of task A made with --folds: %w", err)
	}
	if outOfFold.Task != TaskA {
		return fmt.Errorf("that is a run of task %s, not A", outOfFold.Task)
	}
	for post, item := range outOfFold.Items {
		known, found := s.known[item.Thread]
		if !found {
			known = models.Prediction{Classes: map[string][]float64{}, Bases: map[string][]float64{}}
		}
		for _, id := range []string{post, strings.TrimPrefix(post, item.Thread+"/")} { // see qualifyPostIDs
			known.Classes[id], known.Bases[id] = item.P, item.Basis
		}
		known.Claim = cmp.Or(known.Claim, item.Claim)
		s.known[item.Thread] = known
	}
	return nil
}

func (s *stanceRun) of(ctx context.Context, t thread.Thread) (Input, error) {
	if _, found := s.known[t.ID]; !found {
		predicted, err := s.model.Read(ctx, Input{Thread: t})
		if err != nil {
			return Input{}, err
		}
		s.known[t.ID] = predicted
	}
	return inputOf(t, s.known[t.ID]), nil
}

// copyInto lets a run of B predict when the run of A is gone.
func (s *stanceRun) copyInto(dir string) error {
	dir = filepath.Join(dir, stanceFolder)
	if err := os.CopyFS(filepath.Join(dir, modelFolder), s.place.sub(modelFolder).Files); err != nil {
		return err
	}
	return writeBytes(filepath.Join(dir, metricsFile), func() ([]byte, error) { return s.place.read(metricsFile) })
}

// StanceRun returns the run of A inside a run of B, if it has one.
func (p Place) StanceRun() (Place, bool) {
	return p.sub(stanceFolder), p.has(stanceFolder, modelFolder, manifestFile)
}
