//go:build libtorch

package models

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"
)

// architectures maps the model_type of a config.json to what reads the rest of it.
var architectures = map[string]func(config []byte) (architecture, error){
	bertKind:       readBERT,
	robertaKind:    readRoBERTa,
	xlmRoBERTaKind: readRoBERTa,
	distilBERTKind: readDistilBERT,
	modernBERTKind: readModernBERT,
	gpt1Kind:       readGPT1,
	gpt2Kind:       readGPT2,
}

// architecture is a backbone as its config.json describes it.
type architecture struct {
	Config
	prefix    string // of the weights' names, in a checkpoint that has a head too
	wordTable string // the name of the token vectors
	// tokenizerClass stands in where the tokenizer's own files name none.
	tokenizerClass string
	// newEncoder is given Config, perhaps with fewer layers.
	newEncoder func(b builder, c Config, words embedding) encoder
}

// Config is a pretrained transformer's shape.
type Config struct {
	Kind                              string
	Vocabulary, Positions, TokenTypes int
	Layers, Width, Inner, Heads       int
	FirstPosition                     int
	Epsilon                           float64
	TanhGELU, Causal                  bool
}

// commonConfig is what a config.json of any architecture may hold.
type commonConfig struct {
	Kind         string           `json:"model_type"`
	Tokenizer    string           `json:"tokenizer_class"`
	PrunedHeads  map[string][]int `json:"pruned_heads"`
	Quantization *struct{}        `json:"quantization_config"`
	OwnCode      struct {
		AutoModel string
	} `json:"auto_map"`
}

func readArchitecture(path string) (*architecture, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	a, err := parseArchitecture(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &a, nil
}

func parseArchitecture(content []byte) (a architecture, err error) {
	var f commonConfig
	if err := json.Unmarshal(content, &f); err != nil {
		return a, err
	}
	read, found := architectures[f.Kind]
	if !found {
		known := strings.Join(slices.Sorted(maps.Keys(architectures)), ", ")
		return a, fmt.Errorf("the architecture is %q; Hearsay runs %s", f.Kind, known)
	}
	a, err = read(content)
	a.Kind, a.tokenizerClass = f.Kind, cmp.Or(f.Tokenizer, f.Kind)
	if err = errors.Join(err,
		refuse(len(f.PrunedHeads) > 0, "pruned_heads", "whole layers"),
		refuse(f.Quantization != nil, "quantization_config", "weights that are stored as floats"),
		refuse(f.OwnCode.AutoModel != "", "auto_map", "no code that comes with a model"),
	); err != nil {
		return a, err
	}
	if min(a.Vocabulary, a.Positions-a.FirstPosition, a.Layers, a.Width, a.Inner, a.Heads) < 1 || a.Width%a.Heads != 0 {
		return a, errors.New("a size is missing, or the width is no multiple of the heads")
	}
	return a, nil
}

// refuse names a setting that would change the computation, if it is set.
func refuse(set bool, setting, instead string) error {
	if !set {
		return nil
	}
	return fmt.Errorf("%s is not supported; Hearsay runs %s", setting, instead)
}

// useActivation takes the activation that a setting names.
func (c *Config) useActivation(setting, name string) error {
	c.TanhGELU = slices.Contains([]string{"gelu_new", "gelu_fast", "gelu_pytorch_tanh"}, name)
	return refuse(!c.TanhGELU && name != "gelu", fmt.Sprintf("%s=%q", setting, name), "GELU alone")
}

// cut returns the shape with at most so many layers; 0 keeps all.
func (c Config) cut(layers int) Config {
	if layers > 0 {
		c.Layers = min(layers, c.Layers)
	}
	return c
}
