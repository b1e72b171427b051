// Package recipe is the door to runs for other programs: named configurations, the run that
// trains and scores one, stored models, and sweeps. The work is done in internal packages.
package recipe

import (
	"reflect"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/features"
	"hearsay/internal/config"
	"hearsay/internal/experiment"
	"hearsay/learner"
	"hearsay/models"
	"hearsay/task"
	"hearsay/thread"
)

// The tasks.
const (
	TaskA      = "A"      // the stance of each post
	TaskB      = "B"      // true, false or unverified
	TaskRumour = "rumour" // rumour detection on Twitter15/16 and PHEME
)

// Tasks lists them.
var Tasks = task.Names()

// ErrOtherTask is wrapped when a recipe does not cover the task asked for.
var ErrOtherTask = config.ErrOtherTask

// Setting is one entry of a recipe, for people to read.
type Setting = config.Setting

// Recipe holds every setting of a run. `pipeline recipes default` explains each.
type Recipe struct {
	Name  string
	About string
	Task  string
	models.Settings

	Members   int
	TrainOn   string
	Corpus    string
	Depth     string
	FoldCount int
	FoldsOnly bool
	Floor     bool
	Early     bool
	Watch     bool

	BagShare  float64
	DenyBoost float64

	Expand          bool
	ExpandLimit     float64
	ExpandSameClass bool
	ExpandTighten   bool
	Judge           string

	TrainUnverified bool
	Stances         string
	Signals         string
	Calibrate       bool
	KeepLabels      bool
	Entailment      string
	Sentence        bool

	later config.Recipe // holds the settings that have no field here; Set and List reach them
}

// Names lists the built-in recipes.
func Names() []string { return config.Names() }

// Load returns a built-in recipe or a recipe file for a task, changed by settings of the form KEY=VALUE.
func Load(nameOrFile, task string, settings ...string) (Recipe, error) {
	grouped, err := config.Load(nameOrFile, task, settings...)
	return flatten(grouped), err
}

// List returns every setting with its value.
func (r Recipe) List() []Setting { return r.grouped().List() }

// TOML returns the recipe as a file for --recipe, with each setting explained.
func (r Recipe) TOML() string { return r.grouped().TOML() }

// Set changes one setting, given as text.
func (r *Recipe) Set(key, text string) error {
	grouped := r.grouped()
	err := grouped.Set(key, text)
	*r = flatten(grouped)
	return err
}

// TakesStances reports whether the model needs Input.Stances.
func (r Recipe) TakesStances() bool { return learner.TakesStances(r.grouped()) }

// FeatureRates returns each feature's rate by class on the training threads, and whether the recipe keeps it.
func (r Recipe) FeatureRates(threads []thread.Thread) ([]features.Rate, error) {
	return experiment.FeatureRates(r.grouped(), threads)
}

// MarshalJSON writes every setting under its key.
func (r Recipe) MarshalJSON() ([]byte, error) { return json.Marshal(r.grouped()) }

// UnmarshalJSON changes the settings that data has.
func (r *Recipe) UnmarshalJSON(data []byte) error {
	grouped := r.grouped()
	err := json.Unmarshal(data, &grouped)
	*r = flatten(grouped)
	return err
}

func flatten(grouped config.Recipe) Recipe {
	r := Recipe{Task: grouped.TaskName, Settings: models.Settings(grouped.Network), later: grouped}
	r.pair(&r.later, func(flat, later reflect.Value) {
		flat.Set(later)
		later.SetZero() // so that equal recipes compare equal
	})
	r.later.TaskName, r.later.Network = "", config.Network{}
	return r
}

func (r Recipe) grouped() config.Recipe {
	grouped := r.later
	if grouped == (config.Recipe{}) { // made by hand
		grouped = config.Base(r.Task)
	}
	grouped.TaskName, grouped.Network = r.Task, config.Network(r.Settings)
	r.pair(&grouped, func(flat, field reflect.Value) { field.Set(flat) })
	return grouped
}

// pair visits each of the recipe's plain fields with the one of its name in grouped.
func (r *Recipe) pair(grouped *config.Recipe, visit func(flat, grouped reflect.Value)) {
	for field, flat := range reflect.ValueOf(r).Elem().Fields() {
		if other := reflect.ValueOf(grouped).Elem().FieldByName(field.Name); other.IsValid() {
			visit(flat, other)
		}
	}
}
