// Package recipe holds the named configurations, and the run that joins the
// stages: it reads a corpus, trains, scores, and leaves a folder that stands alone.
package recipe

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"hearsay/chain"
	"hearsay/models"
)

// The tasks.
const (
	TaskA      = "A"      // the stance of each post
	TaskB      = "B"      // true, false or unverified
	TaskRumour = "rumour" // rumour detection on Twitter15/16 and PHEME
)

// Tasks lists them.
var Tasks = []string{TaskA, TaskB, TaskRumour}

// Recipe holds every setting of a run.
type Recipe struct {
	Name  string `json:"name"`
	About string `json:"-"`
	Task  string `json:"task"`
	models.Settings

	Members   int    `json:"members" min:"1" max:"100" help:"train this many models, on seed, seed+1 and so on, and average them"`
	TrainOn   string `json:"train_on" oneof:"train train+dev" help:"train+dev scores no dev"`
	Corpus    string `json:"corpus" help:"keep one corpus of the data, such as twitter15"`
	Depth     string `json:"depth" oneof:"all shallow deep" help:"keep the threads up to 3 replies deep, or those from 4"`
	FoldCount int    `json:"fold_count" min:"2" help:"for --folds event and random"`
	FoldsOnly bool   `json:"folds_only" help:"with --folds, train no final model"`
	Floor     bool   `json:"floor" help:"score the recipe bag beside this one"`
	Early     bool   `json:"early" help:"also score threads cut by time and by posts (B and rumour)"`
	Watch     bool   `json:"watch" help:"score dev after each epoch, for the learning curve"`

	BagShare  float64 `json:"bag_share" min:"0" max:"1" help:"in A, the share of a bag of words in each post's probabilities"`
	DenyBoost float64 `json:"deny_boost" min:"0" max:"10" help:"in A, multiplies the odds of deny by one plus this, since models say it too seldom"`

	FitBiases bool `json:"fit_biases" help:"in A, fit a bias for each class on held-out posts: those of the folds, or else a fifth of the training threads"`

	ExtraEpochs   int     `json:"extra_epochs" min:"0" help:"in A, first train this many epochs on the extra threads alone, once for all folds"`
	ExtraShare    float64 `json:"extra_share" min:"0" max:"1" help:"the share of the extra threads that joins each epoch on the run's own"`
	CorpusWeights string  `json:"corpus_weights" help:"how often an extra corpus is seen in an epoch, where not once, as written:2,pheme:0.5"`

	Expand          bool    `json:"expand" help:"add stance examples from the sets in --extra"`
	ExpandLimit     float64 `json:"expand_limit" min:"0.01" max:"1" help:"keep candidates nearer than this to a training post"`
	ExpandSameClass bool    `json:"expand_same_class" help:"compare a candidate only with posts of its stance"`
	ExpandTighten   bool    `json:"expand_tighten" help:"use the lower limits of the BLCU code for some sets"`
	Judge           string  `json:"judge" help:"what must agree with a candidate's label: a finished run, a recipe to train, or none"`

	TrainUnverified bool   `json:"train_unverified" help:"in B, off trains on true and false alone, with their margin as the confidence"`
	Stances         string `json:"stances" help:"the verdict's stances: bag, none, shipped, or a run of A made with --folds"`
	Signals         string `json:"signals" help:"what the verdict reads, of source,replies,stances,wording,sites,account,spread"`
	Calibrate       bool   `json:"calibrate" help:"fit the verdict's confidence on held-out events"`
	KeepLabels      bool   `json:"keep_labels" help:"let that fit change the confidence alone, and no label"`
	Entailment      string `json:"entailment" help:"an entailment model that reads replies against the claim for the verdict, such as cross-encoder/nli-MiniLM2-L6-H768; empty is none"`
	Sentence        bool   `json:"sentence" help:"give the blend the backbone's vector of the source"`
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
func Load(nameOrFile, task string, settings ...string) (Recipe, error) {
	known := slices.IndexFunc(Tasks, func(t string) bool { return strings.EqualFold(t, task) })
	if known < 0 {
		return Recipe{}, fmt.Errorf("task %q: want A, B or rumour", task)
	}
	r := base(Tasks[known])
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
	return r, r.validate()
}

func base(task string) Recipe {
	r := Recipe{Task: task}
	file, err := readRecipe(baseRecipe)
	if err == nil {
		err = r.setFrom(file)
	}
	if err != nil {
		panic(err) // the file is embedded
	}
	return r
}

// validate checks what no single setting shows.
func (r Recipe) validate() error {
	switch {
	case !slices.Contains(learners()[r.Model].tasks, r.Task):
		return fmt.Errorf("model=%s %w %s", r.Model, ErrOtherTask, r.Task)
	case r.readsChains() && (r.Layout == chain.Whole) == (r.Task == TaskA):
		return fmt.Errorf("layout=%s does not fit task %s: B and rumour take thread, A the others", r.Layout, r.Task)
	case r.Model == "esim" && r.Layout == chain.Tree:
		return errors.New("model=esim reads chains: set layout to pairs, context or roles")
	case r.Width%4 != 0:
		return fmt.Errorf("width=%d: want a multiple of 4", r.Width)
	case r.Early && r.Task == TaskA:
		return errors.New("early=true is for tasks B and rumour")
	case r.Expand && r.Task != TaskA:
		return errors.New("expand=true is for task A")
	case r.Task != TaskA && (r.BagShare > 0 || r.DenyBoost > 0):
		return errors.New("bag_share and deny_boost are for task A")
	case r.Task != TaskA && (r.FitBiases || r.ExtraEpochs > 0 || r.CorpusWeights != ""):
		return errors.New("fit_biases, extra_epochs and corpus_weights are for task A")
	case r.Model != "transformer" && (r.ExtraEpochs > 0 || r.CorpusWeights != ""):
		return errors.New("extra_epochs and corpus_weights are for model=transformer")
	case (r.BasisWeight > 0 || r.ClaimWeight > 0) && (r.Model != "transformer" || r.Layout != chain.Tree):
		return errors.New("basis_weight and claim_weight are for model=transformer with layout=tree")
	case r.Epochs == 0 && r.ExtraEpochs == 0:
		return errors.New("epochs=0 leaves nothing to train, without extra_epochs")
	case r.Model != "verdict" && r.Entailment != "":
		return errors.New("entailment is for model=verdict; to start a network from an entailment model, set backbone")
	case (r.Model == "verdict" || r.Model == "crowd") && !r.TrainUnverified:
		return fmt.Errorf("model=%s needs train_unverified=true", r.Model)
	case r.Model == "crowd" && !r.TakesStances():
		return errors.New("model=crowd needs stances=shipped, or a run of A")
	}
	if _, err := r.corpusWeights(); err != nil {
		return err
	}
	_, err := r.verdictOptions()
	return err
}

func (r Recipe) readsChains() bool { return r.Model == "transformer" || r.Model == "esim" }

func (r Recipe) usesBackbone() bool { return r.UsesBackbone() || (r.Model == "blend" && r.Sentence) }
