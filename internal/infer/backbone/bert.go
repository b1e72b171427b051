package backbone

import (
	"errors"
	"fmt"

	json "github.com/go-json-experiment/json/v1"
)

// The weights that all kinds of BERT name alike. DistilBERT has no token types.
const (
	bertWordTable = "embeddings.word_embeddings.weight"
	PositionTable = "embeddings.position_embeddings.weight"
	TypeTable     = "embeddings.token_type_embeddings.weight"
	EmbeddingNorm = "embeddings.LayerNorm"
)

// BERTNames says where a kind of BERT keeps the weights of its layers.
type BERTNames struct {
	Layers string // a layer's number follows, and then the names below
	// The four matmuls, and the two layer norms.
	QKV, Attended, Up, Down    Projection
	AttentionNorm, ForwardNorm string
}

// Projection is one matmul. A run stores what it learns of it under Name.
// The backbone has it there too, or in Parts under Name, which are stacked.
type Projection struct {
	Name  string
	Parts []string
}

var bertNames = BERTNames{
	Layers:        "encoder.layer",
	QKV:           Projection{"attention.self", []string{"query", "key", "value"}},
	Attended:      Projection{"attention.output", []string{"dense"}},
	Up:            Projection{"intermediate", []string{"dense"}},
	Down:          Projection{"output", []string{"dense"}},
	AttentionNorm: "attention.output.LayerNorm",
	ForwardNorm:   "output.LayerNorm",
}

var distilBERTNames = BERTNames{
	Layers:        "transformer.layer",
	QKV:           Projection{"attention", []string{"q_lin", "k_lin", "v_lin"}},
	Attended:      Projection{Name: "attention.out_lin"},
	Up:            Projection{Name: "ffn.lin1"},
	Down:          Projection{Name: "ffn.lin2"},
	AttentionNorm: "sa_layer_norm",
	ForwardNorm:   "output_layer_norm",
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

func readBERT(config []byte) (Config, error) {
	f := struct {
		bertSizes
		Epsilon      float64 `json:"layer_norm_eps"`
		Activation   string  `json:"hidden_act"`
		PositionKind string  `json:"position_embedding_type"`
		Decoder      bool    `json:"is_decoder"`
	}{bertSizes: bertSizes{TokenTypes: 2}, Epsilon: 1e-12, Activation: "gelu", PositionKind: "absolute"}
	err := json.Unmarshal(config, &f)
	a := f.config(f.Epsilon)
	a.prefix, a.WordTable, a.BERT = "bert.", bertWordTable, &bertNames
	err = errors.Join(err, a.useActivation("hidden_act", f.Activation),
		refuse(f.PositionKind != "absolute", fmt.Sprintf("position_embedding_type=%q", f.PositionKind), "absolute positions"),
		refuse(f.Decoder, "is_decoder", "BERT as an encoder"))
	return a, err
}

// readRoBERTa reads a BERT whose positions start after the padding token's id.
func readRoBERTa(config []byte) (Config, error) {
	a, err := readBERT(config)
	f := struct {
		Padding int `json:"pad_token_id"`
	}{Padding: 1}
	err = errors.Join(err, json.Unmarshal(config, &f))
	a.prefix, a.FirstPosition = "roberta.", f.Padding+1
	return a, err
}

// readDistilBERT needs nothing for sinusoidal positions: a checkpoint holds their table.
func readDistilBERT(config []byte) (Config, error) {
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
	a := Config{
		prefix: "distilbert.", WordTable: bertWordTable, BERT: &distilBERTNames,
		Vocabulary: f.Vocabulary, Positions: f.Positions,
		Layers: f.Layers, Width: f.Width, Inner: f.Inner, Heads: f.Heads, Epsilon: 1e-12,
	}
	err = errors.Join(err, a.useActivation("activation", f.Activation))
	return a, err
}
