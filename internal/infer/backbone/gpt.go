package backbone

import (
	"cmp"
	"errors"
	"math"

	json "github.com/go-json-experiment/json/v1"
)

// GPTConfig is the config.json of GPT-1 or GPT-2.
type GPTConfig struct {
	Vocabulary     int     `json:"vocab_size"`
	Positions      int     `json:"n_positions"`
	Layers         int     `json:"n_layer"`
	Width          int     `json:"n_embd"`
	Inner          int     `json:"n_inner"`
	Heads          int     `json:"n_head"`
	Epsilon        float64 `json:"layer_norm_epsilon"`
	Tied           bool    `json:"tie_word_embeddings"`
	GPT1Activation string  `json:"afn"`
	// GPT-2 alone has these.
	Activation   string `json:"activation_function"`
	ScaleByWidth bool   `json:"scale_attn_weights"`
	ScaleByLayer bool   `json:"scale_attn_by_inverse_layer_idx"`
}

// QueryScale is what a layer's scores are multiplied by, beside the usual 1/√(head width).
func (f GPTConfig) QueryScale(layer int) float64 {
	scale := 1.0
	if !f.ScaleByWidth {
		scale = math.Sqrt(float64(f.Width / f.Heads))
	}
	if f.ScaleByLayer {
		scale /= float64(layer + 1)
	}
	return scale
}

func parseGPT(config []byte) (GPTConfig, error) {
	f := GPTConfig{Epsilon: 1e-5, Tied: true, GPT1Activation: "gelu", Activation: "gelu_new", ScaleByWidth: true}
	err := json.Unmarshal(config, &f)
	return f, err
}

func (f GPTConfig) config(wordTable string) Config {
	return Config{
		prefix: "transformer.", WordTable: wordTable, GPT: &f,
		Vocabulary: f.Vocabulary, Positions: f.Positions, Layers: f.Layers, Width: f.Width,
		Inner: cmp.Or(f.Inner, 4*f.Width), Heads: f.Heads, Epsilon: f.Epsilon, Causal: true,
	}
}

func readGPT1(config []byte) (Config, error) {
	f, err := parseGPT(config)
	f.ScaleByWidth, f.ScaleByLayer = true, false
	a := f.config("tokens_embed.weight")
	err = errors.Join(err, a.useActivation("afn", f.GPT1Activation))
	a.TanhGELU = true // which is what GPT-1 means by gelu
	return a, err
}

func readGPT2(config []byte) (Config, error) {
	f, err := parseGPT(config)
	a := f.config("wte.weight")
	err = errors.Join(err, a.useActivation("activation_function", f.Activation))
	return a, err
}
