package backbone

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	json "github.com/go-json-experiment/json/v1"
)

// ModernBERTConfig has the names of transformers 4 and of 5, which win.
type ModernBERTConfig struct {
	bertSizes
	Epsilon       float64   `json:"norm_eps"`
	Activation    string    `json:"hidden_activation"`
	NormBias      bool      `json:"norm_bias"`
	AttentionBias bool      `json:"attention_bias"`
	ForwardBias   bool      `json:"mlp_bias"`
	Window        int       `json:"local_attention"`
	GlobalEvery   int       `json:"global_attn_every_n_layers"`
	LayerTypes    []string  `json:"layer_types"`
	GlobalTheta   float64   `json:"global_rope_theta"`
	LocalTheta    float64   `json:"local_rope_theta"`
	RopeScaling   *struct{} `json:"rope_scaling"`
	Causal        bool      `json:"is_causal"`
	Rope          struct {
		Global ropeConfig `json:"full_attention"`
		Local  ropeConfig `json:"sliding_attention"`
	} `json:"rope_parameters"`
}

type ropeConfig struct {
	Type  string  `json:"rope_type"`
	Theta float64 `json:"rope_theta"`
}

func (r ropeConfig) isScaled() bool { return r.Type != "" && r.Type != "default" }

// IsLocal reports whether a layer attends within a window.
func (f ModernBERTConfig) IsLocal(layer int) bool {
	if f.LayerTypes != nil {
		return f.LayerTypes[layer] == "sliding_attention"
	}
	return layer%f.GlobalEvery != 0
}

func readModernBERT(config []byte) (Config, error) {
	f := ModernBERTConfig{
		Epsilon: 1e-5, Activation: "gelu", Window: 128, GlobalEvery: 3, GlobalTheta: 160_000, LocalTheta: 10_000,
	}
	err := json.Unmarshal(config, &f)
	f.Rope.Global.Theta = cmp.Or(f.Rope.Global.Theta, f.GlobalTheta)
	f.Rope.Local.Theta = cmp.Or(f.Rope.Local.Theta, f.LocalTheta)
	a := f.config(f.Epsilon)
	a.prefix, a.WordTable, a.ModernBERT = "model.", "embeddings.tok_embeddings.weight", &f
	odd := func(kind string) bool { return kind != "full_attention" && kind != "sliding_attention" }
	err = errors.Join(err, a.useActivation("hidden_activation", f.Activation),
		refuse(f.RopeScaling != nil || f.Rope.Global.isScaled() || f.Rope.Local.isScaled(),
			"rope_scaling or a rope_type", "unscaled rotary positions"),
		refuse(f.LayerTypes != nil && len(f.LayerTypes) != f.Layers || slices.ContainsFunc(f.LayerTypes, odd),
			fmt.Sprintf("layer_types=%q", f.LayerTypes), "full or sliding attention, named once for each layer"),
		refuse(f.GlobalEvery < 1 || f.Window < 1, "global_attn_every_n_layers or local_attention below 1", "windows"),
		refuse(f.Causal, "is_causal", "ModernBERT as an encoder"))
	return a, err
}
