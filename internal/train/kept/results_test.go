package kept

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"hearsay/internal/config"
	"hearsay/internal/rundir"
)

// A recipe that changes after a run was kept leaves the manual with a figure that its command no longer gives.
func TestEachKeptCommandStillGivesItsSettings(t *testing.T) {
	checked := 0
	err := filepath.WalkDir("../../../results", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != RecordFile {
			return err
		}
		var record Record
		if err := rundir.ReadJSON(rundir.At(filepath.Dir(path)), RecordFile, &record); err != nil {
			return err
		}
		if record.Inputs == nil { // an ensemble
			return nil
		}
		flags, words := map[string][]string{}, strings.Fields(record.Command)
		for i, word := range words[1:] {
			flags[words[i]] = append(flags[words[i]], strings.Trim(word, "'"))
		}
		recipe, err := config.Load(flags["--recipe"][0], record.Inputs["task"], flags["--set"]...)
		if keys := differing(record.Settings, changed(recipe, config.Base(recipe.TaskName))); err != nil || keys != nil {
			t.Errorf("%s: its command now differs in %v (%v); run it again", path, keys, err)
		}
		checked++
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d kept runs: %v", checked, err)
	}
}
