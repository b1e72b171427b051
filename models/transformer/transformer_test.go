//go:build libtorch

package transformer

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/infer"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/model"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
	"hearsay/models/nn/nntest"
	"hearsay/models/reader"
	"hearsay/thread"
)

func TestBackbonesMatchPyTorch(t *testing.T) {
	segments := []chain.Segment{
		{Tokens: []int{0, 17, 250, 33, 1}},
		{Tokens: []int{0, 99, 1}, Position: 5, Sees: []int{0}},
		{Tokens: []int{0, 7, 8, 399, 1}, Position: 8, Sees: []int{0, 1}},
		{Tokens: []int{0, 64, 65, 1}, Position: 5, Sees: []int{0}},
	}
	all := nntest.References(t)
	for _, kind := range backbone.Kinds() {
		if all[kind].Output == nil {
			t.Errorf("%s has no reference", kind)
		}
	}
	for name, want := range all {
		kind, changes, _ := strings.Cut(name, " ")
		if !slices.Contains(backbone.Kinds(), kind) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			settings := nntest.Settings(t, kind)
			nntest.Configure(t, settings.Backbone, changes)
			settings.Tuning, settings.Dropout = nn.Full, 0
			nntest.MatchesPyTorch(t, want, func() (*nntest.Built, func(*torch.Scope) torch.Tensor) {
				m := newBuilt(t, settings, nil)
				encoder := m.Network.(*transformer).backbone
				return m, func(s *torch.Scope) torch.Tensor {
					language, causal := encoder.(gpt)
					if !causal {
						return encoder.encode(s, newInput([]chain.Row{{Segments: segments}}, false), nil)
					}
					in := newInput([]chain.Row{{Segments: segments[:3]}}, true)
					hidden := encoder.encode(s, in, nil)
					from, next := language.nextTokens(in, 1)
					return s.Cat(0, s.Reshape(hidden, -1), s.Reshape(language.languageLoss(s, encoder.encode(s, in, from), next), 1))
				}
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
			settings := nntest.Settings(t, backbone.RoBERTa)
			settings.Backbone, settings.Tuning = name, nn.Frozen
			r := must(reader.Open(t.Context(), new(model.Library), settings, model.Fitted{}))
			const text = "Is the bridge really closed? The council denies it, but my neighbour saw the barriers go up. "
			tokens := r.Layout.Encode(strings.Repeat(text, 4)) // past ModernBERT's window
			if start, end, found := r.Backbone.Specials(); found {
				tokens = slices.Concat([]int{start}, tokens, []int{end})
			}
			var want []float32
			ids := strings.Fields(strings.Trim(fmt.Sprint(tokens), "[]"))
			arguments := append([]string{"../testdata/reference.py", name}, ids...)
			check(t, json.Unmarshal(must(exec.CommandContext(t.Context(), python, arguments...).Output()), &want))
			hidden := func(precision string) (states []float32) {
				r.Settings.Precision = precision
				m := nntest.Build(t, r, New, len(thread.Stances))
				defer m.Weights.Keeper.Close()
				in := newInput([]chain.Row{{Segments: []chain.Segment{{Tokens: tokens}}}}, false)
				check(t, m.Backend.Run(func(s *torch.Scope) {
					states = s.Values(m.Network.(*transformer).backbone.encode(s, in, nil))
				}))
				return states
			}
			// GPT-2's states reach 200, where fp32 itself has steps of 2e-5.
			limit, off := 1e-4*max(1, float64(slices.Max(want))/30), nntest.LargestDifference(hidden(torch.FP32), want)
			fast := nntest.Cosine(hidden("auto"), want)
			if t.Logf("off by %.2g in fp32; the fastest path has a cosine of %.4f", off, fast); !(off < limit && fast > 0.97) {
				t.Errorf("want less than %g, and more than 0.97", limit)
			}
			if r.Backbone.Config.BERT == nil {
				return
			}
			off = nntest.LargestDifference(pureStates(t, r.Backbone, torch.FP32, tokens), want)
			fast = nntest.Cosine(pureStates(t, r.Backbone, "auto", tokens), want)
			if t.Logf("in pure Go: off by %.2g, and a cosine of %.4f", off, fast); !(off < limit && fast > 0.97) {
				t.Errorf("want less than %g, and more than 0.97", limit)
			}
		})
	}
}

func TestPrefixTreesGiveTheLogitsOfSeparateChains(t *testing.T) {
	for _, form := range []string{chain.Context, chain.Roles} {
		settings := nntest.Settings(t, backbone.GPT1)
		settings.Layout, settings.WordFeatures, settings.ReplyTokens = form, 10, 12
		m := newBuilt(t, settings, nntest.Sample(t))
		n := m.Network.(*transformer)
		logits := func(rows []chain.Row) (byID map[string][]float32, tokens int) {
			byID, in := map[string][]float32{}, newInput(rows, true)
			check(t, m.Backend.Run(func(s *torch.Scope) {
				for i, row := range slices.Collect(slices.Chunk(s.Values(n.forward(s, in).Logits), 4)) {
					byID[in.targets[i].ID] = row
				}
			}))
			return byID, len(in.tokens)
		}
		for _, one := range nntest.Sample(t) {
			got, shared := logits(n.layout.Rows(one))
			want, separate := logits(chain.Separate(n.layout.Chains(one, false), 256))
			for id := range want {
				if off := nntest.LargestDifference(got[id], want[id]); !(off < 1e-5) || shared >= separate {
					t.Fatalf("%s, %s: off by %g, with %d tokens against %d", form, id, off, shared, separate)
				}
			}
		}
	}
}

func newBuilt(t *testing.T, settings config.Network, train []thread.Thread) *nntest.Built {
	t.Helper()
	fitted := must(reader.Fit(t.Context(), new(model.Library), settings, "A", train))
	return nntest.Build(t, fitted, New, len(thread.Stances))
}

func pureStates(t *testing.T, from *backbone.Backbone, precision string, tokens []int) []float32 {
	t.Helper()
	encoder := must(infer.NewEncoder(from, infer.EncoderOptions{Precision: precision}, infer.Learned{}))
	defer encoder.Close()
	row := chain.Row{Segments: []chain.Segment{{Tokens: tokens}}}
	for i := range tokens {
		row.Targets = append(row.Targets, chain.Target{From: i, To: i + 1})
	}
	return slices.Concat(must(encoder.Pool(t.Context(), []chain.Row{row}, nil))...)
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
