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
	"hearsay/internal/model"
	"hearsay/internal/torch"
	"hearsay/thread"
)

func put(t *testing.T, dir, name string, content []byte) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
	check(t, os.WriteFile(filepath.Join(dir, name), content, 0o666))
}

func untrainedAnswer(t *testing.T, settings config.Network) string {
	t.Helper()
	return fmt.Sprint(must(newModel(t, settings, nil, thread.Stances).Predict(t.Context(), sample(t)[0])))
}

func TestShardsGiveTheAnswersOfOneFile(t *testing.T) {
	settings := tinySettings(t, robertaKind)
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
	if _, err := OpenBackbone(t.Context(), settings.Backbone, nil); !strings.Contains(fmt.Sprint(err), "1.safetensors") {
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
		settings := tinySettings(t, bertKind)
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
		file := must(torch.OpenCheckpoint(path, []string{path}))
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
		{bertKind, "is_decoder", "true"}, {bertKind, "hidden_act", `"relu"`},
		{robertaKind, "position_embedding_type", `"relative_key"`}, {robertaKind, "pruned_heads", `{"0": [1]}`},
		{robertaKind, "quantization_config", `{"bits": 4}`}, {xlmRoBERTaKind, "auto_map", `{"AutoModel": "own.Model"}`},
		{distilBERTKind, "activation", `"relu"`}, {gpt1Kind, "afn", `"swish"`}, {gpt2Kind, "activation_function", `"relu"`},
		{modernBERTKind, "rope_scaling", `{"factor": 2}`}, {modernBERTKind, "layer_types", `["full_attention"]`},
		{modernBERTKind, "global_attn_every_n_layers", "0"}, {modernBERTKind, "hidden_activation", `"silu"`},
	} {
		backbone := tinySettings(t, c[0]).Backbone
		configure(t, backbone, fmt.Sprintf("{%q: %s}", c[1], c[2]))
		if _, err := OpenBackbone(t.Context(), backbone, nil); !strings.Contains(fmt.Sprint(err), c[1]) {
			t.Errorf("%v: got %v", c, err)
		}
	}
}

func TestSentencesPoolAsTheModelSaysAndStoredModelsAsTheyDid(t *testing.T) {
	settings, library, texts := tinySettings(t, robertaKind), &Library{}, []string{"the bridge is closed"}
	defer library.Close()
	mean := must(must(library.Sentences(t.Context(), settings)).Vectors(t.Context(), texts))[0]
	put(t, settings.Backbone, "modules.json",
		[]byte(`[{"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"}]`))
	for _, config := range []string{
		`{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}`, `{"pooling_mode": "cls"}`,
	} {
		put(t, settings.Backbone, "1_Pooling/config.json", []byte(config))
		e := must(library.Sentences(t.Context(), settings))
		got := must(e.Vectors(t.Context(), texts))[0]
		tokens := slices.Concat([]int{e.start}, e.backbone.encode(texts[0]), []int{e.end})
		check(t, e.backend.Run(func(s *torch.Scope) {
			in := newInput([]chain.Row{{Segments: []chain.Segment{{Tokens: tokens}}}}, false)
			if same := cosine(got, s.Values(e.encoder.encode(s, in, []int{0}))); !(math.Abs(same-1) < 1e-6) {
				t.Errorf("%s: the cosine with the first token is %g", config, same)
			}
		}))
	}
	settings.Model, settings.PostEncoder = "clahi", sentenceEncoder
	fitted := must(library.FitReader(t.Context(), settings, "B", nil)).Fitted
	for stored, wantMean := range map[*model.Fitted]bool{{}: true, &fitted: false} {
		got := must(must(library.Reader(t.Context(), settings, *stored)).sentences.Vectors(t.Context(), texts))[0]
		if slices.Equal(got, mean) != wantMean {
			t.Errorf("stored with the pooling %q, it gives the mean: %v", stored.Pooling, !wantMean)
		}
	}
	for _, c := range [][3]string{
		{"1_Pooling/config.json", `{"pooling_mode_max_tokens": true}`, "max_tokens"},
		{"modules.json", `[{"type": "sentence_transformers.models.Dense"}]`, "Dense"},
	} {
		put(t, settings.Backbone, c[0], []byte(c[1]))
		if _, err := library.Sentences(t.Context(), settings); !strings.Contains(fmt.Sprint(err), c[2]) {
			t.Errorf("%s: got %v", c[2], err)
		}
	}
}

func TestFrozenNetworksAreKeptApartByPrecision(t *testing.T) {
	settings, library := tinySettings(t, robertaKind), &Library{}
	defer library.Close()
	for _, precision := range []string{torch.FP32, torch.BF16, torch.FP32} {
		settings.Precision = precision
		sentences := must(library.Sentences(t.Context(), settings))
		entailment := must(library.Entailment(t.Context(), settings.Backbone, settings))
		if sentences.backend.Precision != precision || entailment.backend.Precision != precision {
			t.Errorf("asked for %s, got %v and %v", precision, sentences.backend, entailment.backend)
		}
	}
	if len(library.sentences) != 2 || len(library.entailments) != 2 {
		t.Errorf("%d encoders and %d entailment models, want 2 of each", len(library.sentences), len(library.entailments))
	}
}
