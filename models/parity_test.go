//go:build libtorch

package models

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/internal/tiny"
	"hearsay/internal/torch"
	"hearsay/thread"
)

// reference is what testdata/reference.py gives for one network.
type reference struct {
	Output    []float32
	Gradients map[string]float64
}

func references(t *testing.T) (all map[string]reference) {
	t.Helper()
	check(t, json.Unmarshal(must(os.ReadFile("testdata/expected.json")), &all))
	return all
}

func largestDifference(got, want []float32) float64 {
	if len(got) != len(want) {
		return math.Inf(1)
	}
	largest := 0.0
	for i := range want {
		largest = math.Max(largest, math.Abs(float64(got[i]-want[i])))
	}
	return largest
}

// matchesPyTorch compares an output and its gradients, with the kernels and without.
func matchesPyTorch(t *testing.T, want reference, build func() (*Model, func(*torch.Scope) torch.Tensor)) {
	t.Helper()
	if len(want.Gradients) == 0 {
		t.Fatal("the reference has no gradients")
	}
	for _, plain := range []bool{false, true} {
		m, forward := build()
		if plain {
			m.backend = torch.Backend{}
		}
		probe := func(s *torch.Scope, name string, x torch.Tensor) torch.Tensor {
			x = s.Reshape(x, -1)
			return s.Sum(s.Mul(x, s.Floats(tiny.Values(name, x.Size(0)), x.Size(0))), 0)
		}
		check(t, m.backend.Train(1, func(s *torch.Scope) {
			out := forward(s)
			if off := largestDifference(s.Values(out), want.Output); !(off < 1e-4) {
				t.Errorf("plain=%v: the output is off by %g", plain, off)
			}
			s.Backward(probe(s, "upstream", out))
			for name, gradient := range want.Gradients {
				got := float64(s.Values(probe(s, "probe", s.Gradient(m.weights.named()[name])))[0])
				if !(math.Abs(got-gradient) < 2e-5+1e-3*math.Abs(gradient)) {
					t.Errorf("plain=%v: the gradient of %s gives %g, want %g", plain, name, got, gradient)
				}
			}
		}))
	}
}

// configure lays the settings of a JSON object, if there is one, over a backbone's config.json.
func configure(t *testing.T, backbone, changes string) {
	t.Helper()
	path, config := filepath.Join(backbone, "config.json"), map[string]json.RawMessage{}
	check(t, json.Unmarshal(must(os.ReadFile(path)), &config))
	check(t, json.Unmarshal([]byte(cmp.Or(changes, "{}")), &config))
	check(t, os.WriteFile(path, must(json.Marshal(config)), 0o666))
}

func TestBackbonesMatchPyTorch(t *testing.T) {
	segments := []chain.Segment{
		{Tokens: []int{0, 17, 250, 33, 1}},
		{Tokens: []int{0, 99, 1}, Position: 5, Sees: []int{0}},
		{Tokens: []int{0, 7, 8, 399, 1}, Position: 8, Sees: []int{0, 1}},
		{Tokens: []int{0, 64, 65, 1}, Position: 5, Sees: []int{0}},
	}
	all := references(t)
	for kind := range architectures {
		if all[kind].Output == nil {
			t.Errorf("%s has no reference", kind)
		}
	}
	for name, want := range all {
		kind, changes, _ := strings.Cut(name, " ")
		if architectures[kind] == nil {
			continue
		}
		t.Run(name, func(t *testing.T) {
			settings := tinySettings(t, kind)
			configure(t, settings.Backbone, changes)
			settings.Tuning, settings.Dropout = Full, 0
			matchesPyTorch(t, want, func() (*Model, func(*torch.Scope) torch.Tensor) {
				m := newModel(t, settings, nil, thread.Stances)
				backbone := m.network.(*transformer).backbone
				return m, func(s *torch.Scope) torch.Tensor {
					language, causal := backbone.(gpt)
					if !causal {
						return backbone.encode(s, newInput([]chain.Row{{Segments: segments}}, false), nil)
					}
					in := newInput([]chain.Row{{Segments: segments[:3]}}, true)
					hidden := backbone.encode(s, in, nil)
					from, next := language.nextTokens(in)
					return s.Cat(0, s.Reshape(hidden, -1), s.Reshape(language.languageLoss(s, backbone.encode(s, in, from), next), 1))
				}
			})
		})
	}
}

// referenceThreads are PARENTS, TEXTS and MINUTES of reference.py; word n has the id n.
func referenceThreads() []thread.Thread {
	threads := []thread.Thread{
		tree("a", []int{-1, 0, 1, 1, 0, 0, 5, 0}, []string{"1 2 3", "4", "5 6 7 8", "", "9 1", "2 2 10", "11", "3 5"}),
		tree("b", []int{-1}, []string{"6 1"}),
	}
	for i, minutes := range []time.Duration{0, 3, 55, 1500, 41, 70, 700, 1490} {
		threads[0].Posts[i].Time = time.Unix(0, 0).Add(minutes * time.Minute)
	}
	return threads
}

// formulaModel builds a network on word vectors, with reference.py's weights.
func formulaModel(t *testing.T, settings config.Network) *Model {
	t.Helper()
	settings.Vectors, settings.Dropout, settings.Width = "in place of a backbone", 0, 16
	fitted := model.Fitted{Words: strings.Fields("0 1 2 3 4 5 6 7 8 9 10 11"), WordWidth: 8}
	reader := must(new(Library).Reader(t.Context(), settings, fitted))
	reader.wordVectors = make([]float32, 12*8)
	m := must(New(reader, thread.Veracities))
	t.Cleanup(m.Close)
	check(t, m.backend.Run(func(s *torch.Scope) {
		for name, weight := range m.weights.named() {
			s.Assign(weight, s.Scale(s.Floats(tiny.Values(name, torch.Count(weight.Shape())), weight.Shape()...), 3))
		}
	}))
	return m
}

func TestOtherNetworksMatchPyTorch(t *testing.T) {
	for name, want := range references(t) {
		settings, words := tinySettings(t, robertaKind), strings.Fields(name)
		if settings.Model = words[0]; networks[settings.Model] == nil {
			continue
		}
		if len(words) > 1 {
			settings.Graph, settings.Claim = words[1], words[2]
			settings.GraphAttention, settings.EventAttention = words[3] == "true", words[4] == "true"
		}
		settings.Layout, settings.Batch, settings.Layers = chain.Context, 100, 2
		t.Run(name, func(t *testing.T) {
			matchesPyTorch(t, want, func() (*Model, func(*torch.Scope) torch.Tensor) {
				m := formulaModel(t, settings)
				if len(want.Gradients) != len(m.weights.own) {
					t.Errorf("the network has %d weights, the reference %d", len(m.weights.own), len(want.Gradients))
				}
				b := m.network.batches(referenceThreads()[0])[0]
				for random := rand.New(rand.NewPCG(1, 1)); name != "esim" && (len(b.targets) < 2 || b.targets[0].ID != "a"); {
					b = m.network.trainingBatches(referenceThreads())(random)[0] // until both come, in order
				}
				return m, func(s *torch.Scope) torch.Tensor { return b.forward(s).logits }
			})
		})
	}
}

func TestRealBackbonesMatchPyTorch(t *testing.T) {
	python := os.Getenv("HEARSAY_PYTHON")
	if python == "" {
		t.Skip("skipped: it downloads models; set HEARSAY_PYTHON to a Python with torch and transformers")
	}
	for _, name := range []string{
		"FacebookAI/roberta-base", "google-bert/bert-base-uncased", "sentence-transformers/all-MiniLM-L12-v2",
		"openai-community/openai-gpt", "openai-community/gpt2", "FacebookAI/xlm-roberta-base",
		"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "distilbert/distilbert-base-uncased",
		"answerdotai/ModernBERT-base",
	} {
		t.Run(name, func(t *testing.T) {
			settings := tinySettings(t, robertaKind)
			settings.Backbone, settings.Tuning = name, Frozen
			reader := must(new(Library).Reader(t.Context(), settings, model.Fitted{}))
			const text = "Is the bridge really closed? The council denies it, but my neighbour saw the barriers go up. "
			tokens := reader.Layout.Encode(strings.Repeat(text, 4)) // past ModernBERT's window
			if start, end, found := reader.backbone.specials(); found {
				tokens = slices.Concat([]int{start}, tokens, []int{end})
			}
			var want []float32
			ids := strings.Fields(strings.Trim(fmt.Sprint(tokens), "[]"))
			arguments := append([]string{"testdata/reference.py", name}, ids...)
			check(t, json.Unmarshal(must(exec.CommandContext(t.Context(), python, arguments...).Output()), &want))
			hidden := func(precision string) (states []float32) {
				reader.settings.Precision = precision
				m := must(New(reader, thread.Stances))
				defer m.Close()
				in := newInput([]chain.Row{{Segments: []chain.Segment{{Tokens: tokens}}}}, false)
				check(t, m.backend.Run(func(s *torch.Scope) {
					states = s.Values(m.network.(*transformer).backbone.encode(s, in, nil))
				}))
				return states
			}
			// GPT-2's states reach 200, where fp32 itself has steps of 2e-5.
			limit, off := 1e-4*max(1, float64(slices.Max(want))/30), largestDifference(hidden(torch.FP32), want)
			fast := cosine(hidden("auto"), want)
			if t.Logf("off by %.2g in fp32; the fastest path has a cosine of %.4f", off, fast); !(off < limit && fast > 0.97) {
				t.Errorf("want less than %g, and more than 0.97", limit)
			}
		})
	}
}

func cosine(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		ab, aa, bb = ab+float64(a[i]*b[i]), aa+float64(a[i]*a[i]), bb+float64(b[i]*b[i])
	}
	return ab / math.Sqrt(aa*bb)
}
