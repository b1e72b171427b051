package models

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
)

// The architectures, as a config.json names them.
const (
	bertKind    = "bert"
	robertaKind = "roberta"
	gpt1Kind    = "openai-gpt"
	gpt2Kind    = "gpt2"
)

// Config is a pretrained transformer's shape.
type Config struct {
	Kind                              string
	Vocabulary, Positions, TokenTypes int
	Layers, Width, Inner, Heads       int
	FirstPosition                     int
	Epsilon                           float64
	TanhGELU, Causal                  bool
}

// configFile has each field under BERT's name, then under GPT's.
type configFile struct {
	Kind          string  `json:"model_type"`
	Vocabulary    int     `json:"vocab_size"`
	TokenTypes    int     `json:"type_vocab_size"`
	Padding       *int    `json:"pad_token_id"`
	PositionKind  string  `json:"position_embedding_type"`
	Positions     int     `json:"max_position_embeddings"`
	GPTPositions  int     `json:"n_positions"`
	Layers        int     `json:"num_hidden_layers"`
	GPTLayers     int     `json:"n_layer"`
	Width         int     `json:"hidden_size"`
	GPTWidth      int     `json:"n_embd"`
	Inner         int     `json:"intermediate_size"`
	GPTInner      int     `json:"n_inner"`
	Heads         int     `json:"num_attention_heads"`
	GPTHeads      int     `json:"n_head"`
	Epsilon       float64 `json:"layer_norm_eps"`
	GPTEpsilon    float64 `json:"layer_norm_epsilon"`
	Activation    string  `json:"hidden_act"`
	GPTActivation string  `json:"activation_function"`
}

func readConfig(path string) (Config, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return Config{}, err
	}
	var f configFile
	if err := json.Unmarshal(content, &f); err != nil {
		return Config{}, fmt.Errorf("%s: %w", path, err)
	}
	activation := cmp.Or(f.Activation, f.GPTActivation, "gelu")
	c := Config{
		Kind: f.Kind, Vocabulary: f.Vocabulary, TokenTypes: f.TokenTypes,
		Positions: cmp.Or(f.Positions, f.GPTPositions), Layers: cmp.Or(f.Layers, f.GPTLayers),
		Width: cmp.Or(f.Width, f.GPTWidth), Heads: cmp.Or(f.Heads, f.GPTHeads),
		Inner: cmp.Or(f.Inner, f.GPTInner, 4*f.GPTWidth), Epsilon: cmp.Or(f.Epsilon, f.GPTEpsilon, 1e-12),
		Causal: f.Kind == gpt1Kind || f.Kind == gpt2Kind,
	}
	c.TanhGELU = c.Causal || activation != "gelu"
	if c.Kind == robertaKind {
		c.FirstPosition = *cmp.Or(f.Padding, new(1)) + 1
	}
	switch {
	case !slices.Contains([]string{bertKind, robertaKind, gpt1Kind, gpt2Kind}, c.Kind):
		return c, fmt.Errorf("%s: the architecture is %q; Hearsay runs bert, roberta, openai-gpt and gpt2", path, c.Kind)
	case !slices.Contains([]string{"gelu", "gelu_new", "gelu_pytorch_tanh"}, activation):
		return c, fmt.Errorf("%s: the activation is %q; Hearsay runs GELU alone", path, activation)
	case cmp.Or(f.PositionKind, "absolute") != "absolute":
		return c, fmt.Errorf("%s: positions are %q; Hearsay runs absolute ones alone", path, f.PositionKind)
	case min(c.Vocabulary, c.Positions-c.FirstPosition, c.Layers, c.Width, c.Inner, c.Heads) < 1 || c.Width%c.Heads != 0:
		return c, fmt.Errorf("%s: a size is missing, or the width is no multiple of the heads", path)
	}
	return c, nil
}

// wordTable names the embedding table in the weights file.
func (c Config) wordTable() string {
	switch c.Kind {
	case gpt1Kind:
		return "tokens_embed.weight"
	case gpt2Kind:
		return "wte.weight"
	default:
		return "embeddings.word_embeddings.weight"
	}
}
