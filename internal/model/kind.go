// Package model finds stored models by name, opens them and predicts with them. It is pure Go: a network that only
// libtorch computes opens where package models is linked in. Each kind of model is a file that registers itself.
package model

import (
	"context"
	"errors"
	"fmt"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/task"
)

// Kind is one value of the setting "model".
type Kind struct {
	// Open loads what the kind's learner wrote.
	Open func(context.Context, *Library, Stored) (Member, error)
	// Covers reports whether it can learn a task.
	Covers func(task.Task) bool
	// Check, if set, finds settings that it cannot work with.
	Check func(config.Recipe) error
	// UsesBackbone, if set, reports whether it reads the setting backbone.
	UsesBackbone func(config.Recipe) bool

	// Floor marks the bag of words that other models are measured against.
	Floor bool
	// Rule marks the crowd's verdict, which is a rule on stances and learns nothing.
	Rule bool
	// Network is set where training needs libtorch.
	Network bool
	// Chains is set where it reads a thread as the setting layout says, and Trees where that may be a whole tree.
	Chains, Trees bool
	// Continues is set where it tells corpora apart, and can go on from a stored model.
	Continues bool
	// Stances and Entailment are set where it reads the settings of those names.
	Stances, Entailment bool
	// KeepsStances is set where the model of stances lies in its own folder, and serves nothing else.
	KeepsStances bool
}

// kinds maps the setting "model" to its kind.
var kinds = map[string]Kind{}

// Register adds a value of the setting "model". Call it from an init function.
func Register(name string, kind Kind) {
	kinds[name] = kind
	config.RegisterModel(name, kind.check)
}

// KindOf returns the kind that a recipe trains.
func KindOf(r config.Recipe) Kind { return kinds[r.Model] }

func anyTask(task.Task) bool { return true }

func wholeThreads(t task.Task) bool { return !t.Posts }

func (k Kind) check(r config.Recipe) error {
	switch {
	case !k.Covers(r.Task()):
		return fmt.Errorf("model=%s %w %s", r.Model, config.ErrOtherTask, r.TaskName)
	case !k.Continues && (r.ExtraEpochs > 0 || r.CorpusWeights != ""):
		return errors.New("extra_epochs and corpus_weights are for model=transformer")
	case !k.Continues && r.Teacher != "":
		return errors.New("teacher is for model=transformer")
	case (r.BasisWeight > 0 || r.ClaimWeight > 0) && (!k.Trees || r.Layout != chain.Tree):
		return errors.New("basis_weight and claim_weight are for model=transformer with layout=tree")
	case !k.Entailment && r.Entailment != "":
		return errors.New("entailment is for model=verdict; to start a network from an entailment model, set backbone")
	case k.Check != nil:
		return k.Check(r)
	}
	return nil
}

// UsesBackbone reports whether a recipe needs the files of the setting backbone.
func UsesBackbone(r config.Recipe) bool {
	uses := KindOf(r).UsesBackbone
	return uses != nil && uses(r)
}
