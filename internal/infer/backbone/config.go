package backbone

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"
)

// The architectures, by the model_type of their config.json.
const (
	BERT       = "bert"
	RoBERTa    = "roberta"
	XLMRoBERTa = "xlm-roberta"
	DistilBERT = "distilbert"
	ModernBERT = "modernbert"
	GPT1       = "openai-gpt"
	GPT2       = "gpt2"
)

// architectures maps each to what reads the rest of that file.
var architectures = map[string]func(config []byte) (Config, error){
	BERT:       readBERT,
	RoBERTa:    readRoBERTa,
	XLMRoBERTa: readRoBERTa,
	DistilBERT: readDistilBERT,
	ModernBERT: readModernBERT,
	GPT1:       readGPT1,
	GPT2:       readGPT2,
}

// Kinds lists the architectures.
func Kinds() []string { return slices.Sorted(maps.Keys(architectures)) }

// Config is a pretrained transformer as its config.json describes it.
type Config struct {
	Kind                              string
	Vocabulary, Positions, TokenTypes int
	Layers, Width, Inner, Heads       int
	FirstPosition                     int
	Epsilon                           float64
	TanhGELU, Causal                  bool
	WordTable                         string // the name of the token vectors

	// One of these is set, by the architecture.
	BERT       *BERTNames
	GPT        *GPTConfig
	ModernBERT *ModernBERTConfig

	prefix         string // of the weights' names, in a checkpoint that has a head too
	tokenizerClass string // stands in where the tokenizer's own files name none
}

// PositionRow returns a position's row of the position table; those past its end share the last.
func (c Config) PositionRow(position int) int { return min(c.FirstPosition+position, c.Positions-1) }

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

// ParseConfig reads a config.json, and refuses a network that Hearsay would not run exactly.
func ParseConfig(content []byte) (a Config, err error) {
	var f commonConfig
	if err := json.Unmarshal(content, &f); err != nil {
		return a, err
	}
	read, found := architectures[f.Kind]
	if !found {
		return a, fmt.Errorf("the architecture is %q; Hearsay runs %s", f.Kind, strings.Join(Kinds(), ", "))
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

// Cut returns the shape with at most so many layers; 0 keeps all.
func (c Config) Cut(layers int) Config {
	if layers > 0 {
		c.Layers = min(layers, c.Layers)
	}
	return c
}
