package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	mostLabels     = 100
	heaviestCorpus = 100
)

// modelChecks holds the values of the setting "model". Each learner brings its own.
var modelChecks = map[string]func(Recipe) error{}

// RegisterModel adds a value of the setting "model", with what checks a recipe that has it.
func RegisterModel(name string, check func(Recipe) error) { modelChecks[name] = check }

// Check finds a value out of its range, and what no single setting shows.
func (r Recipe) Check() error {
	for _, setting := range r.List() {
		if err := r.Set(setting.Key, setting.Value); err != nil {
			return err
		}
	}
	if err := r.checkLabels(); err != nil {
		return err
	}
	if check, found := modelChecks[r.Model]; found {
		if err := check(r); err != nil {
			return err
		}
	}
	switch t := r.Task(); {
	case r.Width%4 != 0:
		return fmt.Errorf("width=%d: want a multiple of 4", r.Width)
	case r.Early && t.Posts:
		return errors.New("early=true is for tasks B and rumour")
	case r.Expand && !t.Posts:
		return errors.New("expand=true is for task A")
	case r.Expand && t.Own:
		return errors.New("the expansion sets have the usual stances, so labels needs expand=false")
	case !t.Posts && (r.BagShare > 0 || r.DenyBoost > 0):
		return errors.New("bag_share and deny_boost are for task A")
	case !t.Posts && (r.FitBiases || r.ExtraEpochs > 0 || r.CorpusWeights != ""):
		return errors.New("fit_biases, extra_epochs and corpus_weights are for task A")
	case !t.Posts && r.Teacher != "":
		return errors.New("teacher is for task A")
	case r.Epochs == 0 && r.ExtraEpochs == 0:
		return errors.New("epochs=0 leaves nothing to train, without extra_epochs")
	}
	_, weightsErr := r.Weights()
	_, signalsErr := r.SignalList()
	return errors.Join(weightsErr, signalsErr)
}

func (r Run) checkLabels() error {
	labels := r.LabelList()
	distinct := len(slices.Compact(slices.Sorted(slices.Values(labels))))
	if r.Labels != "" && (distinct < 2 || distinct > mostLabels || distinct < len(labels)) {
		return fmt.Errorf("labels=%.80s: want from 2 to %d different names, with commas between them", r.Labels, mostLabels)
	}
	return nil
}

// Weights returns the setting corpus_weights, by the corpus's name in lower case.
func (c Corpora) Weights() (map[string]float64, error) {
	weights := map[string]float64{}
	for _, pair := range splitList(c.CorpusWeights) {
		name, number, _ := strings.Cut(pair, ":")
		weight, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if inRange := weight >= 0 && weight <= heaviestCorpus; err != nil || !inRange {
			return nil, fmt.Errorf("corpus_weights=%s: want NAME:WEIGHT, with a weight from 0 to %d",
				c.CorpusWeights, heaviestCorpus)
		}
		weights[strings.ToLower(strings.TrimSpace(name))] = weight
	}
	return weights, nil
}

var signals = []string{"source", "replies", "stances", "wording", "sites", "account", "spread"}

// SignalList returns the groups that the setting signals names.
func (v Verdict) SignalList() (names []string, err error) {
	for name := range strings.SplitSeq(v.Signals, ",") {
		if name = strings.TrimSpace(name); !slices.Contains(signals, name) {
			return nil, fmt.Errorf("signals=%s: %q is none of %s", v.Signals, name, strings.Join(signals, ", "))
		}
		names = append(names, name)
	}
	return names, nil
}
