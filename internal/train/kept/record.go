package kept

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hearsay/internal/config"
	"hearsay/internal/dataset"
	"hearsay/internal/rundir"
	"hearsay/internal/train/partition"
)

// RecordFile is the last file to appear: a folder that has it holds a kept run.
const RecordFile = "command.json"

// Record says how a kept run was made.
type Record struct {
	// Command repeats the run, with the recipes of the version that kept it.
	Command string `json:"command"`
	// Settings are those that differ from base.toml, which never changes.
	Settings map[string]string `json:"settings,omitempty"`
	// Inputs holds the task, and the names of the data, the extra files and the folds.
	Inputs   map[string]string `json:"inputs,omitempty"`
	Checksum string            `json:"checksum"`
	Versions rundir.Versions   `json:"versions,omitzero"`
}

func recordOf(run rundir.Record) Record {
	if run.Members != nil {
		words := []string{"pipeline", "ensemble"}
		for _, member := range run.Members {
			name := filepath.Base(member)
			if strings.HasPrefix(name, "seed-") {
				name = filepath.Join(filepath.Base(filepath.Dir(member)), name)
			}
			words = append(words, quoted(name))
		}
		return Record{Command: strings.Join(words, " ") + " --out ensemble", Checksum: run.Checksum}
	}
	request := partition.Request{Recipe: run.Recipe, Data: run.Paths(), Extra: run.Extra, Folds: run.Folds}
	return Record{
		Command: command(run), Settings: changed(run.Recipe, config.Base(run.Recipe.TaskName)),
		Inputs: inputs(request), Checksum: run.Checksum, Versions: run.Versions,
	}
}

// Holds reports whether a run is kept in dir. It is an error if that is not the run requested.
// Inputs are compared by name alone, so that they need not be at hand.
func Holds(dir string, request partition.Request) (bool, error) {
	if !rundir.At(dir).Has(RecordFile) {
		return false, nil
	}
	var record Record
	if err := rundir.ReadJSON(rundir.At(dir), RecordFile, &record); err != nil {
		return false, err
	}
	wanted := changed(request.Recipe, config.Base(request.Recipe.TaskName))
	if keys := append(differing(record.Settings, wanted), differing(record.Inputs, inputs(request))...); keys != nil {
		return false, fmt.Errorf("%s keeps a run that differs in %s; choose another --keep, or delete it",
			dir, strings.Join(keys, ", "))
	}
	return true, nil
}

func differing(a, b map[string]string) (keys []string) {
	all := slices.Concat(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b)))
	slices.Sort(all)
	for _, key := range slices.Compact(all) {
		ours, inA := a[key]
		if theirs, inB := b[key]; inA != inB || ours != theirs {
			keys = append(keys, key)
		}
	}
	return keys
}

func inputs(r partition.Request) map[string]string {
	if len(r.Data) == 0 {
		r.Data = []string{dataset.Official}
	}
	named := map[string]string{"task": r.Recipe.TaskName}
	for flag, paths := range map[string][]string{"data": r.Data, "extra": r.Extra, "folds": {r.Folds}} {
		for _, path := range paths {
			if path != "" {
				named[flag] = strings.TrimSpace(named[flag] + " " + filepath.Base(path))
			}
		}
	}
	return named
}

// pin is the commit that a run adds to the name of a model from the hub.
var pin = regexp.MustCompile(`@[0-9a-f]{40}$`)

// changed returns the settings in which a recipe differs from another.
func changed(recipe, from config.Recipe) map[string]string {
	settings, theirs := map[string]string{}, from.List()
	for i, ours := range recipe.List() {
		if value := pin.ReplaceAllString(ours.Value, ""); value != pin.ReplaceAllString(theirs[i].Value, "") {
			settings[ours.Key] = portable(value)
		}
	}
	return settings
}

func command(run rundir.Record) string {
	name, task := run.Recipe.Name, run.Recipe.TaskName
	named, err := config.Load(name, task)
	if err != nil || !slices.Contains(config.Names(), name) { // the user's own file
		name = "default"
		named, _ = config.Load(name, task) // it covers every task
	}
	words := []string{"pipeline", "run"}
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, "--"+flag, quoted(portable(value)))
			}
		}
	}
	addPairs := func(flag string, pairs map[string]string) {
		for _, key := range slices.Sorted(maps.Keys(pairs)) {
			add(flag, key+"="+pairs[key])
		}
	}
	add("task", task)
	add("recipe", name)
	add("from", run.From)
	add("data", run.Paths()...)
	add("extra", run.Extra...)
	add("folds", run.Folds)
	addPairs("columns", run.Columns)
	addPairs("set", changed(run.Recipe, named))
	if run.SkipBad {
		words = append(words, "--skip-bad")
	}
	return strings.Join(words, " ")
}

// portable cuts a path that leads out of the working folder down to its last name.
func portable(value string) string {
	if value == "" || filepath.IsLocal(value) {
		return value
	}
	return filepath.Base(value)
}

var plainWord = regexp.MustCompile(`^[\w=+.,:/@-]+$`)

func quoted(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
