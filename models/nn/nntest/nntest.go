//go:build libtorch

// Package nntest builds small networks for tests, and compares them with PyTorch's numbers.
package nntest

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/chain"
	"hearsay/corpus"
	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/internal/testenv"
	"hearsay/internal/tiny"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
	"hearsay/models/reader"
	"hearsay/thread"
)

// Settings describes a small transformer on an invented backbone. HEARSAY_TEST_DEVICE=cuda puts it on a GPU.
func Settings(t *testing.T, kind string) config.Network {
	t.Helper()
	return config.Network{
		Model:          "transformer",
		Device:         cmp.Or(os.Getenv("HEARSAY_TEST_DEVICE"), "cpu"),
		Precision:      torch.FP32,
		Backbone:       tiny.Backbone(t, kind),
		Tuning:         nn.Adapters,
		Rank:           16,
		Normalise:      "light",
		Layout:         chain.Tree,
		SourceTokens:   40,
		ReplyTokens:    40,
		ChainTokens:    256,
		RowTokens:      256,
		Width:          16,
		PostEncoder:    "bilstm",
		Graph:          chain.UndirectedSiblings,
		Claim:          "gate",
		GraphAttention: true,
		EventAttention: true,
		Epochs:         2,
		Batch:          4,
		Rate:           5e-3,
		HeadRate:       5e-3,
		Warmup:         0.1,
		LinearDecay:    true,
		WeightDecay:    0.01,
		Clip:           1,
		Dropout:        0.1,
		LMEvery:        1,
		Seed:           1,
	}
}

// Tree makes a thread of each post's parent.
func Tree(id string, parents []int, texts []string) thread.Thread {
	t := thread.Thread{ID: id, Label: thread.True}
	for i, parent := range parents {
		t.Posts = append(t.Posts, thread.Post{ID: fmt.Sprint(id, i), Text: texts[i%len(texts)]})
		if parent >= 0 {
			t.Posts[i].Parent = fmt.Sprint(id, parent)
		}
	}
	return t
}

// Sample returns a few labelled threads.
func Sample(t *testing.T) []thread.Thread {
	t.Helper()
	return must(corpus.Read(t.Context(), filepath.Join(testenv.Checkout, "sample/threads.jsonl"))).Threads[:8]
}

// Reference is what models/testdata/reference.py gives for one network.
type Reference struct {
	Output    []float32
	Gradients map[string]float64
}

// References returns them by name.
func References(t *testing.T) (all map[string]Reference) {
	t.Helper()
	check(t, json.Unmarshal(must(os.ReadFile(filepath.Join(testenv.Checkout, "models/testdata/expected.json"))), &all))
	return all
}

// LargestDifference is infinite where the lengths differ.
func LargestDifference(got, want []float32) float64 {
	if len(got) != len(want) {
		return math.Inf(1)
	}
	largest := 0.0
	for i := range want {
		largest = math.Max(largest, math.Abs(float64(got[i]-want[i])))
	}
	return largest
}

// MatchesPyTorch compares an output and its gradients, with the kernels and without.
func MatchesPyTorch(t *testing.T, want Reference, build func() (*Built, func(*torch.Scope) torch.Tensor)) {
	t.Helper()
	if len(want.Gradients) == 0 {
		t.Fatal("the reference has no gradients")
	}
	for _, plain := range []bool{false, true} {
		m, forward := build()
		if plain {
			m.Backend = torch.Backend{CUDA: m.Backend.CUDA}
		}
		probe := func(s *torch.Scope, name string, x torch.Tensor) torch.Tensor {
			x = s.Reshape(x, -1)
			return s.Sum(s.Mul(x, s.Floats(tiny.Values(name, x.Size(0)), x.Size(0))), 0)
		}
		check(t, m.Backend.Train(1, func(s *torch.Scope) {
			out := forward(s)
			if off := LargestDifference(s.Values(out), want.Output); !(off < 1e-4) {
				t.Errorf("plain=%v: the output is off by %g", plain, off)
			}
			s.Backward(probe(s, "upstream", out))
			for name, gradient := range want.Gradients {
				got := float64(s.Values(probe(s, "probe", s.Gradient(m.Weights.Named()[name])))[0])
				if !(math.Abs(got-gradient) < 2e-5+1e-3*math.Abs(gradient)) {
					t.Errorf("plain=%v: the gradient of %s gives %g, want %g", plain, name, got, gradient)
				}
			}
		}))
	}
}

// Configure lays the settings of a JSON object, if there is one, over a backbone's config.json.
func Configure(t *testing.T, backbone, changes string) {
	t.Helper()
	path, config := filepath.Join(backbone, "config.json"), map[string]json.RawMessage{}
	check(t, json.Unmarshal(must(os.ReadFile(path)), &config))
	check(t, json.Unmarshal([]byte(cmp.Or(changes, "{}")), &config))
	check(t, os.WriteFile(path, must(json.Marshal(config)), 0o666))
}

// ReferenceThreads are PARENTS, TEXTS and MINUTES of reference.py; word n has the id n.
func ReferenceThreads() []thread.Thread {
	threads := []thread.Thread{
		Tree("a", []int{-1, 0, 1, 1, 0, 0, 5, 0}, []string{"1 2 3", "4", "5 6 7 8", "", "9 1", "2 2 10", "11", "3 5"}),
		Tree("b", []int{-1}, []string{"6 1"}),
	}
	for i, minutes := range []time.Duration{0, 3, 55, 1500, 41, 70, 700, 1490} {
		threads[0].Posts[i].Time = time.Unix(0, 0).Add(minutes * time.Minute)
	}
	return threads
}

// Constructor builds a network.
type Constructor = func(b nn.Builder, r *reader.Reader, classes int) nn.Network

// Built is a network that is ready to be trained.
type Built struct {
	Network nn.Network
	Weights nn.Weights
	Backend torch.Backend
}

// Build builds a network that lives as long as the test.
func Build(t *testing.T, r *reader.Reader, construct Constructor, classes int) *Built {
	t.Helper()
	m := &Built{}
	m.Backend = must(m.Weights.Build(r.Settings, r.Backbone, nil, func(b nn.Builder) {
		m.Network = construct(b, r, classes)
	}))
	t.Cleanup(m.Weights.Keeper.Close)
	return m
}

// FormulaMatchesPyTorch compares the network of formulaModel with a reference, on the batch that pick chooses.
func FormulaMatchesPyTorch(
	t *testing.T, want Reference, settings config.Network, construct Constructor, pick func(nn.Network) nn.Batch,
) {
	t.Helper()
	settings.Layout, settings.Batch, settings.Layers = chain.Context, 100, 2
	MatchesPyTorch(t, want, func() (*Built, func(*torch.Scope) torch.Tensor) {
		m := FromFormula(t, settings, construct)
		if len(want.Gradients) != len(m.Weights.Own) {
			t.Errorf("the network has %d weights, the reference %d", len(m.Weights.Own), len(want.Gradients))
		}
		b := pick(m.Network)
		return m, func(s *torch.Scope) torch.Tensor { return b.Forward(s).Logits }
	})
}

// FromFormula builds a network on word vectors, with reference.py's weights.
func FromFormula(t *testing.T, settings config.Network, construct Constructor) *Built {
	t.Helper()
	settings.Vectors, settings.Dropout, settings.Width = "in place of a backbone", 0, 16
	fitted := model.Fitted{Words: strings.Fields("0 1 2 3 4 5 6 7 8 9 10 11"), WordWidth: 8}
	r := must(reader.Open(t.Context(), new(model.Library), settings, fitted))
	r.WordVectors = make([]float32, 12*8)
	m := Build(t, r, construct, len(thread.Veracities))
	check(t, m.Backend.Run(func(s *torch.Scope) {
		for name, weight := range m.Weights.Named() {
			s.Assign(weight, s.Scale(s.Floats(tiny.Values(name, torch.Count(weight.Shape())), weight.Shape()...), 3))
		}
	}))
	return m
}

// Cosine is that of the angle between two vectors.
func Cosine(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		ab, aa, bb = ab+float64(a[i]*b[i]), aa+float64(a[i]*a[i]), bb+float64(b[i]*b[i])
	}
	return ab / math.Sqrt(aa*bb)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
