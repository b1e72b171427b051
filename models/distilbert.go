//go:build libtorch

package models

import (
	"errors"

	json "github.com/go-json-experiment/json/v1"
)

const distilBERTKind = "distilbert"

// newDistilBERT builds BERT's network with no token types, under other names.
// Sinusoidal positions need nothing of their own: a checkpoint holds their table.
func newDistilBERT(b builder, c Config, words embedding) encoder {
	embeddings := b.under("embeddings")
	return bert{
		words:     words,
		positions: embeddings.inherited("position_embeddings.weight", c.Positions, c.Width),
		norm:      newLayerNorm(embeddings.under("LayerNorm"), c),
		blocks:    newBlocks(b.under("transformer.layer"), c, newDistilBERTBlock),
		config:    c,
	}
}

func newDistilBERTBlock(b builder, c Config) block {
	return block{
		qkv:           newBERTProjection(b.under("attention"), c.Width, c.Width, "q_lin", "k_lin", "v_lin"),
		attended:      newBERTProjection(b.under("attention.out_lin"), c.Width, c.Width),
		attentionNorm: newLayerNorm(b.under("sa_layer_norm"), c),
		up:            newBERTProjection(b.under("ffn.lin1"), c.Width, c.Inner),
		down:          newBERTProjection(b.under("ffn.lin2"), c.Inner, c.Width),
		forwardNorm:   newLayerNorm(b.under("output_layer_norm"), c),
	}
}

func readDistilBERT(config []byte) (architecture, error) {
	f := struct {
		Vocabulary int    `json:"vocab_size"`
		Positions  int    `json:"max_position_embeddings"`
		Layers     int    `json:"n_layers"`
		Width      int    `json:"dim"`
		Inner      int    `json:"hidden_dim"`
		Heads      int    `json:"n_heads"`
		Activation string `json:"activation"`
	}{Activation: "gelu"}
	err := json.Unmarshal(config, &f)
	a := architecture{prefix: "distilbert.", wordTable: bertWordTable, newEncoder: newDistilBERT, Config: Config{
		Vocabulary: f.Vocabulary, Positions: f.Positions,
		Layers: f.Layers, Width: f.Width, Inner: f.Inner, Heads: f.Heads, Epsilon: 1e-12,
	}}
	err = errors.Join(err, a.useActivation("activation", f.Activation))
	return a, err
}
