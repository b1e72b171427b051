// Package tiny makes pretrained-looking transformers for tests, with weights
// from a formula, so that no test downloads a model.
package tiny

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nlpodyssey/safetensors"

	"hearsay/internal/testenv"
)

// The shape of every tiny model. models/testdata/reference.py has the same.
const (
	Vocabulary = 400
	Positions  = 258
	Width      = 32
	Layers     = 2
)

// Values returns the numbers of the weight with this name.
func Values(name string, count int) []float32 {
	const modulus = 2003
	values, seed := make([]float32, count), int(crc32.ChecksumIEEE([]byte(name)))%modulus
	isNorm := strings.Contains(strings.ToLower(name), "norm") || strings.Contains(name, "ln_")
	for i := range values {
		x := (i*37 + i/modulus + seed) % modulus
		values[i] = float32(0.4 * (float64(x*x*x%modulus)/modulus - 0.5))
		if strings.HasSuffix(name, "weight") && isNorm {
			values[i]++
		}
	}
	return values
}

// A configuration takes the kind, the vocabulary, the positions, the width and the layers.
const (
	bertConfig = `{"model_type": %q, "vocab_size": %d, "max_position_embeddings": %d, "hidden_size": %d,
		"num_hidden_layers": %d, "num_attention_heads": 2, "intermediate_size": 128, "type_vocab_size": 2,
		"layer_norm_eps": 1e-5, "id2label": {"0": "CONTRADICTION", "1": "NEUTRAL", "2": "ENTAILMENT"}}`
	distilBERTConfig = `{"model_type": %q, "vocab_size": %d, "max_position_embeddings": %d, "dim": %d,
		"n_layers": %d, "n_heads": 2, "hidden_dim": 128}`
	modernBERTConfig = `{"model_type": %q, "vocab_size": %d, "max_position_embeddings": %d, "hidden_size": %d,
		"num_hidden_layers": %d, "num_attention_heads": 2, "intermediate_size": 48, "local_attention": 8}`
	gptConfig = `{"model_type": %q, "vocab_size": %d, "n_positions": %d, "n_embd": %d, "n_layer": %d,
		"n_head": 2, "layer_norm_epsilon": 1e-5}`
)

var kinds = map[string]struct {
	config, tokenizer string
	shapes            shapes
}{
	"bert":        {bertConfig, "uncased.json", encoderShapes()},
	"roberta":     {bertConfig, "bytes.json", encoderShapes()},
	"xlm-roberta": {bertConfig, "unigram.json", encoderShapes()},
	"distilbert":  {distilBERTConfig, "uncased.json", distilBERTShapes()},
	"modernbert":  {modernBERTConfig, "bytes.json", modernBERTShapes()},
	"openai-gpt":  {gptConfig, "characters.json", gptShapes("openai-gpt")},
	"gpt2":        {gptConfig, "bytes.json", gptShapes("gpt2")},
}

// Backbone writes a model of one kind, named as config.json names it, and returns its folder.
func Backbone(t testing.TB, kind string) string {
	t.Helper()
	config, tokenizer, shapes := kinds[kind].config, kinds[kind].tokenizer, kinds[kind].shapes
	dir := t.TempDir()
	write := func(name string, content []byte, err error) {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), content, 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	content, err := os.ReadFile(filepath.Join(testenv.Checkout, "internal/infer/tokenizer/testdata", tokenizer))
	write("tokenizer.json", content, err)
	write("config.json", fmt.Appendf(nil, config, kind, Vocabulary, Positions, Width, Layers), nil)
	content, err = serialise(shapes)
	write("model.safetensors", content, err)
	return dir
}

type shapes map[string][]uint64

func (s shapes) layer(name string, outputs uint64, weight ...uint64) {
	s[name+".weight"], s[name+".bias"] = weight, []uint64{outputs}
}

func encoderShapes() shapes {
	s := shapes{
		"embeddings.word_embeddings.weight":       {Vocabulary, Width},
		"embeddings.position_embeddings.weight":   {Positions, Width},
		"embeddings.token_type_embeddings.weight": {2, Width},
	}
	s.layer("embeddings.LayerNorm", Width, Width)
	s.layer("classifier.dense", Width, Width, Width)
	s.layer("classifier.out_proj", 3, 3, Width)
	for i := range Layers {
		prefix := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			s.layer(prefix+"attention."+name, Width, Width, Width)
		}
		s.layer(prefix+"attention.output.LayerNorm", Width, Width)
		s.layer(prefix+"intermediate.dense", 4*Width, 4*Width, Width)
		s.layer(prefix+"output.dense", Width, Width, 4*Width)
		s.layer(prefix+"output.LayerNorm", Width, Width)
	}
	return s
}

func distilBERTShapes() shapes {
	names := strings.NewReplacer("encoder.", "transformer.", "self.query", "q_lin", "self.key", "k_lin",
		"self.value", "v_lin", "attention.output.dense", "attention.out_lin", "attention.output.LayerNorm", "sa_layer_norm",
		"intermediate.dense", "ffn.lin1", "output.dense", "ffn.lin2", "output.LayerNorm", "output_layer_norm")
	s := shapes{}
	for name, shape := range encoderShapes() {
		s[names.Replace(name)] = shape
	}
	return s
}

// modernBERTShapes has biases too, for a configuration that turns them on.
func modernBERTShapes() shapes {
	const inner = 48
	s := shapes{"embeddings.tok_embeddings.weight": {Vocabulary, Width}}
	s.layer("embeddings.norm", Width, Width)
	s.layer("final_norm", Width, Width)
	for i := range Layers {
		prefix := fmt.Sprintf("layers.%d.", i)
		s.layer(prefix+"attn.Wqkv", 3*Width, 3*Width, Width)
		s.layer(prefix+"attn.Wo", Width, Width, Width)
		s.layer(prefix+"mlp.Wi", 2*inner, 2*inner, Width)
		s.layer(prefix+"mlp.Wo", Width, Width, inner)
		s.layer(prefix+"attn_norm", Width, Width)
		s.layer(prefix+"mlp_norm", Width, Width)
	}
	return s
}

func gptShapes(kind string) shapes {
	s := shapes{"tokens_embed.weight": {Vocabulary, Width}, "positions_embed.weight": {Positions, Width}}
	if kind == "gpt2" {
		s = shapes{"wte.weight": {Vocabulary, Width}, "wpe.weight": {Positions, Width}}
		s.layer("ln_f", Width, Width)
	}
	for i := range Layers {
		prefix := fmt.Sprintf("h.%d.", i)
		s.layer(prefix+"attn.c_attn", 3*Width, Width, 3*Width)
		s.layer(prefix+"attn.c_proj", Width, Width, Width)
		s.layer(prefix+"mlp.c_fc", 4*Width, Width, 4*Width)
		s.layer(prefix+"mlp.c_proj", Width, 4*Width, Width)
		s.layer(prefix+"ln_1", Width, Width)
		s.layer(prefix+"ln_2", Width, Width)
	}
	return s
}

func serialise(all shapes) ([]byte, error) {
	views := map[string]safetensors.TensorView{}
	for name, shape := range all {
		count := uint64(1)
		for _, size := range shape {
			count *= size
		}
		var data []byte
		for _, value := range Values(name, int(count)) {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
		}
		var err error
		if views[name], err = safetensors.NewTensorView(safetensors.F32, shape, data); err != nil {
			return nil, err
		}
	}
	return safetensors.Serialize(views, nil)
}
