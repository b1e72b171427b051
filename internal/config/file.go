package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"hearsay/task"
)

// recipeFile holds settings for all tasks, and a table for each task that differs.
type recipeFile struct {
	about, extends string
	shared         Table
	tasks          map[string]Table
}

// Table holds TOML values as they would be typed after --set.
type Table map[string]Value

// Value is one TOML value, as text.
type Value string

// UnmarshalTOML takes any single value.
func (v *Value) UnmarshalTOML(decoded any) error {
	switch decoded.(type) {
	case string, bool, int64, float64:
		*v = Value(fmt.Sprint(decoded))
		return nil
	default:
		return errors.New("want a string, a number, true or false")
	}
}

// Settings returns the table as KEY=VALUE, sorted by key.
func (t Table) Settings() []string {
	var settings []string
	for _, key := range slices.Sorted(maps.Keys(t)) {
		settings = append(settings, key+"="+string(t[key]))
	}
	return settings
}

func readRecipe(nameOrFile string) (recipeFile, error) {
	content, err := builtIn.ReadFile("recipes/" + nameOrFile + ".toml")
	if err != nil {
		content, err = os.ReadFile(nameOrFile)
	}
	if errors.Is(err, fs.ErrNotExist) {
		names := strings.Join(Names(), ", ")
		return recipeFile{}, fmt.Errorf("recipe %s is neither a file nor one of %s", nameOrFile, names)
	} else if err != nil {
		return recipeFile{}, err
	}
	file, err := parseRecipe(string(content))
	if err != nil {
		return file, fmt.Errorf("%s: %w", nameOrFile, err)
	}
	return file, nil
}

func parseRecipe(content string) (recipeFile, error) {
	file := recipeFile{shared: Table{}, tasks: map[string]Table{}}
	var entries map[string]toml.Primitive
	meta, err := toml.Decode(content, &entries)
	if err != nil {
		return file, err
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		var forTask Table
		var single Value
		switch {
		case slices.Contains(task.Names(), key):
			err = meta.PrimitiveDecode(entries[key], &forTask)
			file.tasks[key] = forTask
		case key == "about":
			err = meta.PrimitiveDecode(entries[key], &file.about)
		case key == "extends":
			err = meta.PrimitiveDecode(entries[key], &file.extends)
		case meta.Type(key) == "Hash":
			err = fmt.Errorf("[%s] is no task; want [A], [B] or [rumour]", key)
		default:
			err = meta.PrimitiveDecode(entries[key], &single)
			file.shared[key] = single
		}
		if err != nil {
			return file, err
		}
	}
	return file, nil
}

func (r *Recipe) apply(nameOrFile string, depth int) error {
	const deepest = 8
	if depth > deepest {
		return fmt.Errorf("recipe %s extends itself", nameOrFile)
	}
	file, err := readRecipe(nameOrFile)
	if err != nil {
		return err
	}
	if parent := file.extends; parent != "" {
		if !slices.Contains(Names(), parent) && !filepath.IsAbs(parent) {
			parent = filepath.Join(filepath.Dir(nameOrFile), parent)
		}
		if err := r.apply(parent, depth+1); err != nil {
			return err
		}
	} else if _, covered := file.tasks[r.TaskName]; !covered && len(file.tasks) > 0 {
		return fmt.Errorf("recipe %s %w %s", nameOrFile, ErrOtherTask, r.TaskName)
	}
	r.About = file.about
	if err := r.setFrom(file); err != nil {
		return fmt.Errorf("%s: %w", nameOrFile, err)
	}
	return nil
}

func (r *Recipe) setFrom(file recipeFile) error {
	for _, settings := range []Table{file.shared, file.tasks[r.TaskName]} {
		for _, key := range slices.Sorted(maps.Keys(settings)) {
			if err := r.Set(key, string(settings[key])); err != nil {
				return err
			}
		}
	}
	return nil
}
