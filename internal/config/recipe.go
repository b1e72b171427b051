// Package config holds recipes: the named ones, the user's files and --set, with their checks.
// Settings have flat keys, and are grouped by who reads them.
package config

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"hearsay/task"
)

// Recipe holds every setting of a run.
type Recipe struct {
	Name     string `json:"name"`
	About    string `json:"-"`
	TaskName string `json:"task"`
	Network
	Run
	Mix
	Corpora
	Distilling
	Expansion
	Verdict
	Blend
	Head
}

//go:embed recipes/*.toml
var builtIn embed.FS

const baseRecipe = "base"

// ErrOtherTask is wrapped when a recipe does not cover the task asked for.
var ErrOtherTask = errors.New("does not cover task")

// Names lists the built-in recipes.
func Names() []string {
	files, _ := fs.Glob(builtIn, "recipes/*.toml") // the pattern is well formed
	var names []string
	for _, file := range files {
		if name := strings.TrimSuffix(filepath.Base(file), ".toml"); name != baseRecipe {
			names = append(names, name)
		}
	}
	return names
}

// Load returns a built-in recipe or a recipe file for a task, changed by
// settings of the form KEY=VALUE.
func Load(nameOrFile, taskName string, settings ...string) (Recipe, error) {
	t, err := task.Named(taskName)
	if err != nil {
		return Recipe{}, err
	}
	r := Base(t.Name)
	if err := r.apply(nameOrFile, 0); err != nil {
		return r, err
	}
	r.Name = strings.TrimSuffix(filepath.Base(nameOrFile), ".toml")
	for _, setting := range settings {
		key, value, found := strings.Cut(setting, "=")
		if !found {
			return r, fmt.Errorf("setting %q: want KEY=VALUE", setting)
		}
		if err := r.Set(strings.TrimSpace(key), strings.TrimSpace(value)); err != nil {
			return r, err
		}
	}
	return r, r.Check()
}

// Base returns what every recipe starts from, and what a stored one has for a setting that it lacks.
func Base(taskName string) Recipe {
	r := Recipe{TaskName: taskName}
	file, err := readRecipe(baseRecipe)
	if err == nil {
		err = r.setFrom(file)
	}
	if err != nil {
		panic(err) // the file is embedded
	}
	return r
}

// Task returns what the recipe predicts, with the classes that its model learns.
func (r Recipe) Task() task.Task {
	t := task.Of(r.TaskName, nil).WithLabels(r.LabelList())
	if !r.TrainUnverified {
		return t.Settled()
	}
	return t
}

// LabelList returns the classes that the setting labels names, in lower case.
func (r Run) LabelList() []string { return splitList(strings.ToLower(r.Labels)) }

func splitList(text string) (items []string) {
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
