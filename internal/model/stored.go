package model

import (
	"fmt"
	"path/filepath"
	"strconv"

	"hearsay/features"
	"hearsay/internal/config"
	"hearsay/internal/rundir"
	"hearsay/task"
)

// Manifest describes a stored model.
type Manifest struct {
	Format  int           `json:"format"`
	Recipe  config.Recipe `json:"recipe"`
	Classes []string      `json:"classes"`
	Learned
}

// Stored is a model's folder with its manifest.
type Stored struct {
	Manifest
	Dir rundir.Dir
}

// Task returns what the model predicts.
func (m Manifest) Task() task.Task { return task.Of(m.Recipe.TaskName, m.Classes) }

// WriteManifest completes the model in dir.
func WriteManifest(dir string, m Manifest) error {
	m.Format = rundir.FormatVersion
	return rundir.WriteJSON(filepath.Join(dir, rundir.ManifestFile), m)
}

// Find returns the model of a finished run, and checks none of its files.
func Find(run rundir.Dir) (Stored, error) {
	if run.HasModel() {
		return ReadStored(run.Sub(rundir.ModelFolder))
	}
	return Stored{}, fmt.Errorf("%s is not a finished run with a model: it has no %s",
		run.Name, filepath.Join(rundir.ModelFolder, rundir.ManifestFile))
}

// FindWhole is Find that also checks the model's files against the run's checksums.
func FindWhole(run rundir.Dir) (Stored, error) {
	stored, err := Find(run)
	if err != nil {
		return stored, err
	}
	return stored, run.Verify(rundir.ModelFolder, rundir.StanceFolder)
}

// ReadStored reads the manifest in a model's own folder.
func ReadStored(dir rundir.Dir) (Stored, error) {
	s, path := Stored{Manifest{Recipe: config.Base(task.A.Name)}, dir}, dir.Path(rundir.ManifestFile)
	if err := rundir.ReadJSON(dir, rundir.ManifestFile, &s.Manifest); err != nil {
		return s, err
	}
	if s.Format < 1 || s.Format > rundir.FormatVersion {
		return s, fmt.Errorf("%s has format version %d, and this release reads up to %d",
			path, s.Format, rundir.FormatVersion)
	}
	if err := s.check(); err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	// A model opens on any machine, whatever it was trained on.
	if s.Recipe.Device == "cuda" {
		s.Recipe.Device = "auto"
	}
	if s.Recipe.Precision != "fp32" {
		s.Recipe.Precision = "auto"
	}
	return s, nil
}

// check is all that guards the manifest of a run without checksums.
func (m *Manifest) check() error {
	if _, err := task.Named(m.Recipe.TaskName); err != nil {
		return err
	}
	if err := m.Recipe.Set("model", m.Recipe.Model); err != nil {
		return err
	}
	if want := m.Recipe.Task().Classes; len(m.Classes) == 0 || want != nil && fmt.Sprint(want) != fmt.Sprint(m.Classes) {
		return fmt.Errorf("it is damaged: the classes %q are not those of its recipe", m.Classes)
	}
	return m.Recipe.Check()
}

// MemberFolder names the folder of one of a recipe's members, counted from 0.
func MemberFolder(number int) string { return "member-" + strconv.Itoa(number+1) }

// Learned is what a training leaves for the manifest.
type Learned struct {
	Fitted Fitted `json:"fitted,omitzero"`
	// Checksum is the SHA-256 of a network's weights.
	Checksum string  `json:"checksum,omitempty"`
	Curve    []Epoch `json:"curve,omitempty"`
}

// Fitted is what a Reader learns from training data, and a run stores beside the weights.
type Fitted struct {
	Features *features.Set `json:"features,omitempty"`
	// Words are the rows of a table made from a file of word vectors.
	Words     []string `json:"words,omitempty"`
	WordWidth int      `json:"word_width,omitempty"`
	// CutsWords parts words from their punctuation, and tries in lower case those that Words lacks.
	CutsWords bool `json:"cuts_words,omitempty"`
	// Pooling is "cls" where sentence vectors are the first token's, and empty where they are the mean.
	Pooling string `json:"pooling,omitempty"`
	// Corpora are the extra corpora, each of which has a bias of its own in a transformer's head.
	Corpora []string `json:"corpora,omitempty"`
}

// Epoch is one line of a learning curve.
type Epoch struct {
	Loss    float64  `json:"loss"`
	Score   *float64 `json:"score,omitempty"` // on the watched threads
	Seconds float64  `json:"seconds"`         // of training, evaluation apart
}
