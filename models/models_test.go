//go:build libtorch

package models

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hearsay/chain"
	"hearsay/corpus"
	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/internal/tiny"
	"hearsay/internal/torch"
	"hearsay/thread"
)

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

func tinySettings(t *testing.T, kind string) config.Network {
	t.Helper()
	return config.Network{
		Model:          "transformer",
		Device:         "cpu",
		Precision:      torch.FP32,
		Backbone:       tiny.Backbone(t, kind),
		Tuning:         Adapters,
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
		Seed:           1,
	}
}

func tree(id string, parents []int, texts []string) thread.Thread {
	t := thread.Thread{ID: id, Label: thread.True}
	for i, parent := range parents {
		t.Posts = append(t.Posts, thread.Post{ID: fmt.Sprint(id, i), Text: texts[i%len(texts)]})
		if parent >= 0 {
			t.Posts[i].Parent = fmt.Sprint(id, parent)
		}
	}
	return t
}

func sample(t *testing.T) []thread.Thread {
	t.Helper()
	return must(corpus.Read(t.Context(), "../sample/threads.jsonl")).Threads[:8]
}

func newModel(t *testing.T, settings config.Network, train []thread.Thread, classes []string) *Model {
	t.Helper()
	library := &Library{}
	t.Cleanup(library.Close)
	m := must(New(must(library.FitReader(t.Context(), settings, "A", train)), classes))
	t.Cleanup(m.Close)
	return m
}

func saved(t *testing.T, m *Model) []byte {
	t.Helper()
	var content bytes.Buffer
	check(t, m.Save(&content))
	return content.Bytes()
}

func TestEveryNetworkLearnsAndPredictsTheSameWhenStored(t *testing.T) {
	vectors := filepath.Join(t.TempDir(), "glove.txt")
	check(t, os.WriteFile(vectors, []byte("the 0.1 0.2 0.3 0.4\nferry -0.3 0.1 0 0.2\n"), 0o666))
	for name, change := range map[string]func(*config.Network){
		"adapters":      func(*config.Network) {},
		"fastest":       func(s *config.Network) { s.Precision, s.FixedLayers = "auto", 1 },
		"pairs in full": func(s *config.Network) { s.Layout, s.Tuning, s.Precision = chain.Pairs, Full, "auto" },
		"features": func(s *config.Network) {
			s.WordFeatures, s.TweetFeatures, s.Precision, s.FixedLayers = 10, true, "auto",
				1
		},
		"gpt": func(s *config.Network) {
			s.Backbone, s.Layout, s.Tuning, s.LMWeight = tiny.Backbone(t, gpt1Kind), chain.Roles, Full, 0.5
		},
		"xlm-roberta":        func(s *config.Network) { s.Backbone, s.Precision = tiny.Backbone(t, xlmRoBERTaKind), "auto" },
		"distilbert":         func(s *config.Network) { s.Backbone, s.Precision = tiny.Backbone(t, distilBERTKind), "auto" },
		"modernbert":         func(s *config.Network) { s.Backbone, s.Precision = tiny.Backbone(t, modernBERTKind), "auto" },
		"modernbert in full": func(s *config.Network) { s.Backbone, s.Tuning = tiny.Backbone(t, modernBERTKind), Full },
		"gpt on slices": func(s *config.Network) {
			s.Backbone, s.Layout, s.Slice = tiny.Backbone(t, gpt2Kind), chain.Whole,
				true
		},
		"esim": func(s *config.Network) {
			s.Model, s.Layout, s.Vectors, s.Batch = "esim", chain.Context, vectors,
				16
		},
		"clahi":          func(s *config.Network) { s.Model, s.Layout, s.Precision = "clahi", chain.Whole, "auto" },
		"clahi, encoder": func(s *config.Network) { s.Model, s.Layout, s.PostEncoder = "clahi", chain.Whole, sentenceEncoder },
		"clahi, sampled": learnFromSamples,
		"rvnn, sampled":  func(s *config.Network) { learnFromSamples(s); s.Model = "rvnn-down" },
		"bigcn":          func(s *config.Network) { s.Model, s.Layout = "bigcn", chain.Whole },
		"gru":            func(s *config.Network) { s.Model, s.Layout = "gru", chain.Whole },
		"rvnn-down":      func(s *config.Network) { s.Model, s.Layout = "rvnn-down", chain.Whole },
		"rvnn-up":        func(s *config.Network) { s.Model, s.Layout = "rvnn-up", chain.Whole },
		"plan":           func(s *config.Network) { s.Model, s.Layout, s.Layers, s.Batch = "plan", chain.Whole, 2, 8 },
	} {
		t.Run(name, func(t *testing.T) {
			settings, threads, classes := tinySettings(t, robertaKind), sample(t), thread.Stances
			settings.Epochs, settings.Dropout = 8, 0
			if change(&settings); settings.Layout == chain.Whole {
				classes = thread.Veracities
			}
			library := &Library{}
			defer library.Close()
			reader := must(library.FitReader(t.Context(), settings, "A", threads))
			m := must(New(reader, classes))
			defer m.Close()
			if curve := must(m.Train(t.Context(), threads, Training{})); !(curve[7].Loss < 0.97*curve[0].Loss) {
				t.Errorf("the loss went from %g to %g", curve[0].Loss, curve[7].Loss)
			}
			stored := must(Load(must(library.Reader(t.Context(), settings, reader.Fitted)), classes, "stored", saved(t, m)))
			defer stored.Close()
			want, got := must(m.Predict(t.Context(), threads[0])), must(stored.Predict(t.Context(), threads[0]))
			for id := range want {
				if off := math.Abs(
					got[id][0] - want[id][0],
				); !(off < map[string]float64{torch.FP32: 2e-3, "auto": 0.04}[settings.Precision]) {
					t.Errorf("%s: stored %v, trained %v", id, got[id], want[id])
				}
			}
		})
	}
}

func TestPrefixTreesGiveTheLogitsOfSeparateChains(t *testing.T) {
	for _, form := range []string{chain.Context, chain.Roles} {
		settings := tinySettings(t, gpt1Kind)
		settings.Layout, settings.WordFeatures, settings.ReplyTokens = form, 10, 12
		m := newModel(t, settings, sample(t), thread.Stances)
		n := m.network.(*transformer)
		logits := func(rows []chain.Row) (byID map[string][]float32, tokens int) {
			byID, in := map[string][]float32{}, newInput(rows, true)
			check(t, m.backend.Run(func(s *torch.Scope) {
				for i, row := range slices.Collect(slices.Chunk(s.Values(n.forward(s, in).logits), 4)) {
					byID[in.targets[i].ID] = row
				}
			}))
			return byID, len(in.tokens)
		}
		for _, one := range sample(t) {
			got, shared := logits(n.layout.Rows(one))
			want, separate := logits(chain.Separate(n.layout.Chains(one, false), 256))
			for id := range want {
				if off := largestDifference(got[id], want[id]); !(off < 1e-5) || shared >= separate {
					t.Fatalf("%s, %s: off by %g, with %d tokens against %d", form, id, off, shared, separate)
				}
			}
		}
	}
}

func TestInterruptedTrainingEndsWithTheSameWeights(t *testing.T) {
	settings := tinySettings(t, robertaKind)
	checkInterruptions(t, settings, thread.Stances)
	learnFromSamples(&settings)
	checkInterruptions(t, settings, thread.Veracities)
}

func checkInterruptions(t *testing.T, settings config.Network, classes []string) {
	t.Helper()
	threads := sample(t)
	settings.Precision, settings.Epochs, settings.Patience = "auto", 4, 2
	train := func(ctx context.Context, training Training) (*Model, error) {
		m := newModel(t, settings, threads, classes)
		training.Evaluate = func(ctx context.Context) (float64, error) {
			predicted, err := m.Predict(ctx, threads[0])
			if err != nil {
				return 0, err
			}
			return predicted[threads[0].ID][0], nil
		}
		_, err := m.Train(ctx, threads, training)
		return m, err
	}
	want, checkpoint := saved(t, must(train(t.Context(), Training{}))), filepath.Join(t.TempDir(), "checkpoint")
	for interruptions := 0; ; interruptions++ {
		ctx, cancel := context.WithCancel(t.Context())
		m, err := train(ctx, Training{Checkpoint: checkpoint, Observe: func(Step) { cancel() }})
		if cancel(); errors.Is(err, context.Canceled) {
			continue
		}
		check(t, err)
		if interruptions < 5 || !bytes.Equal(saved(t, m), want) {
			t.Errorf("after %d interruptions, equal weights: %v", interruptions, bytes.Equal(saved(t, m), want))
		}
		break
	}
	content := must(os.ReadFile(checkpoint))
	content[len(content)/2]++
	check(t, os.WriteFile(checkpoint, content, 0o666))
	if _, err := train(t.Context(), Training{Checkpoint: checkpoint}); !strings.Contains(fmt.Sprint(err), "is damaged") {
		t.Errorf("a changed byte gave %v", err)
	}
}

func TestEarlyStoppingKeepsTheBestEpoch(t *testing.T) {
	settings, threads := tinySettings(t, robertaKind), sample(t)
	settings.Epochs, settings.Patience = 9, 2
	m, scores := newModel(t, settings, threads, thread.Stances), []float64{0.1, 0.5, 0.4, 0.5, 0.9}
	var snapshots [][]byte
	curve := must(m.Train(t.Context(), threads, Training{Evaluate: func(context.Context) (float64, error) {
		snapshots = append(snapshots, saved(t, m))
		return scores[len(snapshots)-1], nil
	}}))
	if len(curve) != 4 || !bytes.Equal(saved(t, m), snapshots[1]) {
		t.Errorf("trained %d epochs, want 4 and the weights of the second", len(curve))
	}
}

func TestDivergenceIsAnError(t *testing.T) {
	for _, precision := range []string{torch.FP32, "auto"} {
		settings := tinySettings(t, robertaKind)
		settings.Rate, settings.HeadRate, settings.Precision = 1e30, 1e30, precision
		if _, err := newModel(
			t, settings, nil, thread.Stances,
		).Train(t.Context(), sample(t), Training{}); !errors.Is(
			err, ErrDiverged,
		) {
			t.Errorf("%s: got %v", precision, err)
		}
	}
}

func TestExplanationCoversAViralPost(t *testing.T) {
	const replies = 5000
	settings := tinySettings(t, robertaKind)
	settings.Model = "clahi"
	viral := tree("v", append([]int{-1}, make([]int, replies)...), []string{"1 2", "3", "4 5 6", "7"})
	m := formulaModel(t, settings)
	m.settings.Epochs = 1
	must(m.Train(t.Context(), []thread.Thread{viral}, Training{}))
	if e := must(m.Explain(viral)); len(e.Replies) != explainedReplies || len(e.Neighbours) != replies+1 {
		t.Errorf("%d replies and %d posts with neighbours", len(e.Replies), len(e.Neighbours))
	}
}

func TestAttentionWeightsOfAPostSumToOne(t *testing.T) {
	settings, one := tinySettings(t, robertaKind), referenceThreads()[0]
	settings.Model = "clahi"
	m := formulaModel(t, settings)
	n, g := m.network.(*clahi), chain.NewGraph([]thread.Thread{one}, settings.Graph)
	check(t, m.backend.Run(func(s *torch.Scope) {
		attention, sum := n.forward(s, n.posts.encode(s, []readThread{n.posts.read(one)}), g).attention, 0.0
		for _, neighbour := range []int{0, 1, 2, 3, 4, 5, 7} { // of post 1: its parent, replies, siblings and itself
			sum += attention.weight(1, neighbour)
		}
		if math.Abs(sum-1) > 1e-5 {
			t.Errorf("they sum to %g", sum)
		}
	}))
}

func TestWrongBackbonesAreNamed(t *testing.T) {
	for cause, spoil := range map[string][2]string{
		`the architecture is "llama"`: {`"roberta"`, `"llama"`},
		"missing tensor":              {`"num_hidden_layers": 2`, `"num_hidden_layers": 3`},
		"wrong shape":                 {"128", "64"},
		"a size is missing":           {"hidden_size", "size"},
	} {
		settings := tinySettings(t, robertaKind)
		path := filepath.Join(settings.Backbone, "config.json")
		check(t, os.WriteFile(path, bytes.Replace(must(os.ReadFile(path)), []byte(spoil[0]), []byte(spoil[1]), 1), 0o666))
		reader, err := new(Library).Reader(t.Context(), settings, model.Fitted{})
		if err == nil {
			_, err = New(reader, thread.Stances)
		}
		if message := fmt.Sprint(err); !strings.Contains(message, cause) || !strings.Contains(message, settings.Backbone) {
			t.Errorf("got %q, want the file and %q", message, cause)
		}
	}
}
