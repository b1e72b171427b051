// Package kept stores what a table needs of a finished run: its figures and its command. It keeps no post's
// text, no gold label and no path of the machine, so the folder can be published.
package kept

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/model"
	"hearsay/internal/rundir"
)

// All keeps the finished run in the folder from, or each one below it under the same name below to.
// It returns the folders that it wrote.
func All(from, to string, answers bool) (written []string, err error) {
	root := rundir.At(from)
	err = fs.WalkDir(root.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", from, err)
		case !entry.IsDir() || !root.Has(name, rundir.RecordFile):
			return nil
		case root.Has(name, rundir.ReportFile): // else it is the work of an unfinished run
			written = append(written, filepath.Join(to, name))
			if err := Run(root.Path(name), filepath.Join(to, name), answers); err != nil {
				return err
			}
		}
		return fs.SkipDir
	})
	if err == nil && written == nil {
		err = fmt.Errorf("%s holds no finished run", from)
	}
	return written, err
}

// Run keeps one run or ensemble, in place of any that was kept in the folder to. With answers it also
// keeps the answer for test and, of a run, the probabilities that an ensemble needs.
func Run(from, to string, answers bool) error {
	run := rundir.At(from)
	original, err := rundir.ReadRecord(run)
	if err != nil {
		return err
	}
	patterns := []string{"*" + rundir.MetricsFile}
	if answers {
		patterns = append(patterns, "answer.json")
	}
	if answers && original.Members == nil {
		patterns = append(patterns, probabilityFiles)
	}
	files := map[string][]byte{}
	for _, name := range matching(run, patterns...) {
		if files[name], err = publishable(run, name); err != nil {
			return err
		}
	}
	if err := makeRoom(rundir.At(to)); err != nil {
		return err
	}
	for name, content := range files {
		if err := rundir.WriteBytes(filepath.Join(to, name), func() ([]byte, error) { return content, nil }); err != nil {
			return err
		}
	}
	return rundir.WriteJSON(filepath.Join(to, RecordFile), recordOf(original))
}

const probabilityFiles = "*-probabilities.json"

// HasProbabilities reports whether a kept run can be a member of an ensemble.
func HasProbabilities(dir string) bool { return len(matching(rundir.At(dir), probabilityFiles)) > 0 }

func matching(dir rundir.Dir, patterns ...string) (names []string) {
	for _, pattern := range patterns {
		found, _ := fs.Glob(dir.Files, pattern) // the patterns are well formed
		names = append(names, found...)
	}
	return names
}

// publishable returns a file on one line, and without the path of a model that the run went on from.
func publishable(run rundir.Dir, name string) ([]byte, error) {
	if err := run.Verify(name); err != nil {
		return nil, err
	}
	content, err := run.Read(name)
	if err == nil && name == rundir.MetricsFile {
		var metrics model.Metrics
		if metrics, err = model.ReadMetrics(run); err == nil && metrics.From != nil {
			metrics.From.Model = portable(metrics.From.Model)
			content, err = json.Marshal(metrics)
		}
	}
	if err != nil {
		return nil, err
	}
	var line bytes.Buffer
	if err := json.Compact(&line, content); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", run.Path(name), err)
	}
	return append(line.Bytes(), '\n'), nil
}

// makeRoom removes an earlier kept run, its record first, and refuses a folder that holds anything else.
func makeRoom(to rundir.Dir) error {
	ours := matching(to, RecordFile, "*"+rundir.MetricsFile, "answer.json", probabilityFiles)
	for _, name := range matching(to, "*") {
		if !slices.Contains(ours, name) && !strings.HasPrefix(name, ".") {
			return fmt.Errorf("%s holds %s, which is no part of a kept run; choose another folder", to.Name, name)
		}
	}
	err := os.MkdirAll(to.Name, 0o777)
	for _, name := range ours {
		err = errors.Join(err, os.Remove(to.Path(name)))
	}
	return err
}
