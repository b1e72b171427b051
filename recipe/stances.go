package recipe

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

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
	known map[string]map[string][]float64 // by thread, then post
}

func openStanceRun(ctx context.Context, library *models.Library, dir string) (*stanceRun, error) {
	s := &stanceRun{place: Folder(dir), known: map[string]map[string][]float64{}}
	var outOfFold submission.Probabilities
	if err := readJSON(s.place, probabilitiesFile(foldsSplit), &outOfFold); err != nil {
		return nil, fmt.Errorf("stances=%s: want bag, none, or a run of task A made with --folds: %w", dir, err)
	}
	if outOfFold.Task != TaskA {
		return nil, fmt.Errorf("stances=%s: that is a run of task %s, not A", dir, outOfFold.Task)
	}
	for post, item := range outOfFold.Items {
		if s.known[item.Thread] == nil {
			s.known[item.Thread] = map[string][]float64{}
		}
		s.known[item.Thread][post] = item.P
	}
	var err error
	s.model, err = OpenModel(ctx, library, s.place)
	return s, err
}

func (s *stanceRun) of(ctx context.Context, t thread.Thread) ([][]float64, error) {
	if s.known[t.ID] == nil {
		predicted, err := s.model.Predict(ctx, Input{Thread: t})
		if err != nil {
			return nil, err
		}
		s.known[t.ID] = predicted
	}
	byPost := s.known[t.ID]
	for _, post := range t.Posts {
		if qualified, found := byPost[t.ID+"/"+post.ID]; found { // see qualifyPostIDs
			byPost[post.ID] = qualified
		}
	}
	return stanceRows(t, byPost), nil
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
