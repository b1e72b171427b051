//go:build libtorch

package models

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"
	"github.com/nlpodyssey/safetensors"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/infer"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/infer/tensors"
	"hearsay/internal/model"
	"hearsay/internal/train/torch"
	"hearsay/models/nn/nntest"
	"hearsay/models/reader"
	"hearsay/thread"
)

func put(t *testing.T, dir, name string, content []byte) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
	check(t, os.WriteFile(filepath.Join(dir, name), content, 0o666))
}

func untrainedAnswer(t *testing.T, settings config.Network) string {
	t.Helper()
	return fmt.Sprint(must(newModel(t, settings, nil, thread.Stances).Read(t.Context(), nntest.Sample(t)[0], nil)))
}

func TestShardsGiveTheAnswersOfOneFile(t *testing.T) {
	settings := nntest.Settings(t, backbone.RoBERTa)
	want, whole := untrainedAnswer(t, settings), filepath.Join(settings.Backbone, "model.safetensors")
	shards := map[string]map[string]safetensors.TensorView{"0.safetensors": {}, "1.safetensors": {}}
	index := map[string]string{}
	for i, tensor := range must(safetensors.Deserialize(must(os.ReadFile(whole)))).Tensors() {
		name, shard := "roberta."+tensor.Name, fmt.Sprint(i%2, ".safetensors")
		shards[shard][name], index[name] = tensor.TensorView, shard
	}
	check(t, os.Remove(whole))
	for name, tensors := range shards {
		put(t, settings.Backbone, name, must(safetensors.Serialize(tensors, nil)))
	}
	put(t, settings.Backbone, "model.safetensors.index.json",
		fmt.Appendf(nil, `{"weight_map": %s}`, must(json.Marshal(index))))
	if got := untrainedAnswer(t, settings); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	check(t, os.Remove(filepath.Join(settings.Backbone, "1.safetensors")))
	if _, err := backbone.Open(t.Context(), settings.Backbone, nil); !strings.Contains(fmt.Sprint(err), "1.safetensors") {
		t.Errorf("a missing shard gave %v", err)
	}
}

func TestPyTorchFilesGiveTheAnswersOfSafetensors(t *testing.T) {
	python := os.Getenv("HEARSAY_PYTHON")
	if python == "" {
		t.Skip("skipped: set HEARSAY_PYTHON to a Python with torch")
	}
	const convert = `import os, sys, torch, safetensors.torch as st
os.chdir(sys.argv[1])
state = st.load_file("model.safetensors")
state = {name: w.T.contiguous().T if "dense.weight" in name else w for name, w in state.items()}
torch.save(state, "pytorch_model.bin", _use_new_zipfile_serialization=sys.argv[2] == "zip")
os.remove("model.safetensors")`
	for _, format := range []string{"zip", "older"} {
		settings := nntest.Settings(t, backbone.BERT)
		want := untrainedAnswer(t, settings)
		must(exec.CommandContext(t.Context(), python, "-c", convert, settings.Backbone, format).Output())
		if got := untrainedAnswer(t, settings); got != want {
			t.Errorf("%s: got %s, want %s", format, got, want)
		}
	}
}

func TestATableInItsFileGivesTheRowsOfALoadedOne(t *testing.T) {
	for path, names := range map[string][]string{
		"../internal/infer/tensors/pickled/testdata/zip.bin":   {"plain", "half", "brain", "turned"},
		"../internal/infer/tensors/pickled/testdata/older.bin": {"parameter"},
	} {
		file := must(tensors.Open(path, path))
		var keeper torch.Keeper
		check(t, torch.Backend{}.Run(func(s *torch.Scope) {
			for _, name := range names {
				rows, width, wanted := 3, 4, []int{2, 0, 2}
				if name == "turned" {
					rows, width = width, rows
				}
				want := s.Values(s.Rows(s.Load(file, name, rows, width), wanted))
				if got := s.Values(s.TableRows(s.OpenTable(&keeper, file, name, rows, width), wanted)); !slices.Equal(got, want) {
					t.Errorf("%s: got %v, want %v", name, got, want)
				}
			}
		}))
		keeper.Close()
		check(t, file.Close())
	}
}

func TestSettingsThatAreNotFollowedAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{backbone.BERT, "is_decoder", "true"}, {backbone.BERT, "hidden_act", `"relu"`},
		{backbone.RoBERTa, "position_embedding_type", `"relative_key"`}, {backbone.RoBERTa, "pruned_heads", `{"0": [1]}`},
		{backbone.RoBERTa, "quantization_config", `{"bits": 4}`},
		{backbone.XLMRoBERTa, "auto_map", `{"AutoModel": "own.Model"}`},
		{backbone.DistilBERT, "activation", `"relu"`}, {backbone.GPT1, "afn", `"swish"`},
		{backbone.GPT2, "activation_function", `"relu"`},
		{backbone.ModernBERT, "rope_scaling", `{"factor": 2}`}, {backbone.ModernBERT, "layer_types", `["full_attention"]`},
		{backbone.ModernBERT, "global_attn_every_n_layers", "0"}, {backbone.ModernBERT, "hidden_activation", `"silu"`},
	} {
		folder := nntest.Settings(t, c[0]).Backbone
		nntest.Configure(t, folder, fmt.Sprintf("{%q: %s}", c[1], c[2]))
		if _, err := backbone.Open(t.Context(), folder, nil); !strings.Contains(fmt.Sprint(err), c[1]) {
			t.Errorf("%v: got %v", c, err)
		}
	}
}

func TestSentencesPoolAsTheModelSaysAndStoredModelsAsTheyDid(t *testing.T) {
	settings, library, texts := nntest.Settings(t, backbone.RoBERTa), &model.Library{}, []string{"the bridge is closed"}
	defer library.Close()
	mean := must(must(library.Sentences(t.Context(), settings, nil)).Vectors(t.Context(), texts))[0]
	put(t, settings.Backbone, "modules.json",
		[]byte(`[{"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"}]`))
	for _, config := range []string{
		`{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}`, `{"pooling_mode": "cls"}`,
	} {
		put(t, settings.Backbone, "1_Pooling/config.json", []byte(config))
		e := must(library.Sentences(t.Context(), settings, nil))
		got := must(e.Vectors(t.Context(), texts))[0]
		from := must(library.Encoders().Backbone(t.Context(), settings.Backbone))
		start, end, _ := from.Specials()
		first := chain.Row{
			Segments: []chain.Segment{{Tokens: slices.Concat([]int{start}, from.Encode(texts[0]), []int{end})}},
			Targets:  []chain.Target{{To: 1}},
		}
		onTorch := must(libtorch{}.Frozen(from, infer.EncoderOptions{Precision: torch.FP32}))
		same := nntest.Cosine(got, must(onTorch.Pool(t.Context(), []chain.Row{first}, nil))[0])
		if !(math.Abs(same-1) < 1e-6) {
			t.Errorf("%s: the cosine with the first token is %g", config, same)
		}
		onTorch.Close()
	}
	settings.Model, settings.PostEncoder = "clahi", reader.SentenceEncoder
	fitted := must(reader.Fit(t.Context(), library, settings, "B", nil)).Fitted
	for stored, wantMean := range map[*model.Fitted]bool{{}: true, &fitted: false} {
		got := must(must(reader.Open(t.Context(), library, settings, *stored)).Sentences.Vectors(t.Context(), texts))[0]
		if slices.Equal(got, mean) != wantMean {
			t.Errorf("stored with the pooling %q, it gives the mean: %v", stored.Pooling, !wantMean)
		}
	}
	for _, c := range [][3]string{
		{"1_Pooling/config.json", `{"pooling_mode_max_tokens": true}`, "max_tokens"},
		{"modules.json", `[{"type": "sentence_transformers.models.Dense"}]`, "Dense"},
	} {
		put(t, settings.Backbone, c[0], []byte(c[1]))
		if _, err := library.Sentences(t.Context(), settings, nil); !strings.Contains(fmt.Sprint(err), c[2]) {
			t.Errorf("%s: got %v", c[2], err)
		}
	}
}

func TestModernBERTGivesSentenceVectors(t *testing.T) {
	settings, library := nntest.Settings(t, backbone.ModernBERT), &model.Library{}
	defer library.Close()
	vectors := must(must(library.Sentences(t.Context(), settings, nil)).Embed(t.Context(), []string{"yes", "no", "yes"}))
	if nntest.Cosine(vectors[0], vectors[2]) < 0.99999 || nntest.Cosine(vectors[0], vectors[1]) > 0.999 {
		t.Errorf("got %v", vectors)
	}
}
