//go:build libtorch

package models

import (
	"errors"
	"fmt"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/torch"
)

const (
	bertKind       = "bert"
	robertaKind    = "roberta"
	xlmRoBERTaKind = "xlm-roberta"
	bertWordTable  = "embeddings.word_embeddings.weight"
)

// bert is the encoder of BERT, RoBERTa and XLM-RoBERTa, which differ only in where positions start.
type bert struct {
	words            embedding
	positions, types torch.Tensor
	norm             layerNorm
	blocks           []block
	config           Config
}

func (n bert) encode(s *torch.Scope, in input, wanted []int) torch.Tensor {
	x := n.words.lookup(s, in.tokens) // [tokens, width]
	x = s.Add(x, s.Rows(n.positions, in.positionRows(n.config)))
	if n.types.Defined() {
		x = s.Add(x, s.Narrow(n.types, 0, 0, 1))
	}
	return applyBlocks(s, n.blocks, n.norm.apply(s, x), wanted, plainAttention(in.mask(s, n.config)))
}

func newBERT(b builder, c Config, words embedding) encoder {
	embeddings := b.under("embeddings")
	return bert{
		words:     words,
		positions: embeddings.inherited("position_embeddings.weight", c.Positions, c.Width),
		types:     embeddings.inherited("token_type_embeddings.weight", c.TokenTypes, c.Width),
		norm:      newLayerNorm(embeddings.under("LayerNorm"), c),
		blocks:    newBlocks(b.under("encoder.layer"), c, newBERTBlock),
		config:    c,
	}
}

func newBERTBlock(b builder, c Config) block {
	attention := b.under("attention")
	return block{
		qkv:           newBERTProjection(attention.under("self"), c.Width, c.Width, "query", "key", "value"),
		attended:      newBERTProjection(attention.under("output"), c.Width, c.Width, "dense"),
		attentionNorm: newLayerNorm(attention.under("output.LayerNorm"), c),
		up:            newBERTProjection(b.under("intermediate"), c.Width, c.Inner, "dense"),
		down:          newBERTProjection(b.under("output"), c.Inner, c.Width, "dense"),
		forwardNorm:   newLayerNorm(b.under("output.LayerNorm"), c),
	}
}

func newBERTProjection(b builder, inputs, outputs int, names ...string) projection {
	return newProjection(b, stackedMatrices(b, inputs, outputs, names...))
}

// stackedMatrices reads the named layers as one product, or with no names the layer at b itself.
func stackedMatrices(b builder, inputs, outputs int, names ...string) matrixReader {
	stacked := func(field string, shape ...int) func(*torch.Scope) torch.Tensor {
		return func(s *torch.Scope) torch.Tensor {
			if len(names) == 0 {
				return b.pretrained.load(s, b.prefix+field, shape...)
			}
			parts := make([]torch.Tensor, len(names))
			for i, name := range names {
				parts[i] = b.pretrained.load(s, b.prefix+name+"."+field, shape...)
			}
			if len(parts) == 1 {
				return parts[0]
			}
			return s.Cat(0, parts...)
		}
	}
	return matrixReader{inputs, outputs * max(1, len(names)), stacked("weight", outputs, inputs), stacked("bias", outputs)}
}

// bertSizes are the sizes, under the names that most architectures give them.
type bertSizes struct {
	Vocabulary int `json:"vocab_size"`
	Positions  int `json:"max_position_embeddings"`
	TokenTypes int `json:"type_vocab_size"`
	Layers     int `json:"num_hidden_layers"`
	Width      int `json:"hidden_size"`
	Inner      int `json:"intermediate_size"`
	Heads      int `json:"num_attention_heads"`
}

func (f bertSizes) config(epsilon float64) Config {
	return Config{
		Vocabulary: f.Vocabulary, Positions: f.Positions, TokenTypes: f.TokenTypes,
		Layers: f.Layers, Width: f.Width, Inner: f.Inner, Heads: f.Heads, Epsilon: epsilon,
	}
}

func readBERT(config []byte) (architecture, error) {
	f := struct {
		bertSizes
		Epsilon      float64 `json:"layer_norm_eps"`
		Activation   string  `json:"hidden_act"`
		PositionKind string  `json:"position_embedding_type"`
		Decoder      bool    `json:"is_decoder"`
	}{bertSizes: bertSizes{TokenTypes: 2}, Epsilon: 1e-12, Activation: "gelu", PositionKind: "absolute"}
	err := json.Unmarshal(config, &f)
	a := architecture{Config: f.config(f.Epsilon), prefix: "bert.", wordTable: bertWordTable, newEncoder: newBERT}
	err = errors.Join(err, a.useActivation("hidden_act", f.Activation),
		refuse(f.PositionKind != "absolute", fmt.Sprintf("position_embedding_type=%q", f.PositionKind), "absolute positions"),
		refuse(f.Decoder, "is_decoder", "BERT as an encoder"))
	return a, err
}

// readRoBERTa reads a BERT whose positions start after the padding token's id.
func readRoBERTa(config []byte) (architecture, error) {
	a, err := readBERT(config)
	f := struct {
		Padding int `json:"pad_token_id"`
	}{Padding: 1}
	err = errors.Join(err, json.Unmarshal(config, &f))
	a.prefix, a.FirstPosition = "roberta.", f.Padding+1
	return a, err
}
