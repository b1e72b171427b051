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
	"hearsay/internal/config"
	"hearsay/internal/infer"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/model"
	"hearsay/internal/tiny"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
	"hearsay/models/nn/nntest"
	"hearsay/models/reader"
	"hearsay/thread"
)

func newModel(t *testing.T, settings config.Network, train []thread.Thread, classes []string) *Model {
	t.Helper()
	library := &model.Library{}
	t.Cleanup(library.Close)
	m := must(New(must(reader.Fit(t.Context(), library, settings, "A", train)), classes))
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
		"pairs in full": func(s *config.Network) { s.Layout, s.Tuning, s.Precision = chain.Pairs, nn.Full, "auto" },
		"features": func(s *config.Network) {
			s.WordFeatures, s.TweetFeatures, s.Precision, s.FixedLayers = 10, true, "auto",
				1
		},
		"gpt": func(s *config.Network) {
			s.Backbone, s.Layout, s.Tuning, s.LMWeight = tiny.Backbone(t, backbone.GPT1), chain.Roles, nn.Full, 0.5
		},
		"xlm-roberta": func(s *config.Network) {
			s.Backbone, s.Precision = tiny.Backbone(t, backbone.XLMRoBERTa), "auto"
		},
		"distilbert": func(s *config.Network) {
			s.Backbone, s.Precision = tiny.Backbone(t, backbone.DistilBERT), "auto"
		},
		"modernbert": func(s *config.Network) {
			s.Backbone, s.Precision = tiny.Backbone(t, backbone.ModernBERT), "auto"
		},
		"modernbert in full": func(s *config.Network) {
			s.Backbone, s.Tuning = tiny.Backbone(t, backbone.ModernBERT), nn.Full
		},
		"gpt on slices": func(s *config.Network) {
			s.Backbone, s.Layout, s.Slice = tiny.Backbone(t, backbone.GPT2), chain.Whole,
				true
		},
		"esim": func(s *config.Network) {
			s.Model, s.Layout, s.Vectors, s.Batch = "esim", chain.Context, vectors,
				16
		},
		"clahi": func(s *config.Network) { s.Model, s.Layout, s.Precision = "clahi", chain.Whole, "auto" },
		"clahi, encoder": func(s *config.Network) {
			s.Model, s.Layout, s.PostEncoder = "clahi", chain.Whole, reader.SentenceEncoder
		},
		"clahi, sampled": learnFromSamples,
		"rvnn, sampled":  func(s *config.Network) { learnFromSamples(s); s.Model = "rvnn-down" },
		"bigcn":          func(s *config.Network) { s.Model, s.Layout = "bigcn", chain.Whole },
		"gru":            func(s *config.Network) { s.Model, s.Layout = "gru", chain.Whole },
		"rvnn-down":      func(s *config.Network) { s.Model, s.Layout = "rvnn-down", chain.Whole },
		"rvnn-up":        func(s *config.Network) { s.Model, s.Layout = "rvnn-up", chain.Whole },
		"plan":           func(s *config.Network) { s.Model, s.Layout, s.Layers, s.Batch = "plan", chain.Whole, 2, 8 },
	} {
		t.Run(name, func(t *testing.T) {
			settings, threads, classes := nntest.Settings(t, backbone.RoBERTa), nntest.Sample(t), thread.Stances
			settings.Epochs, settings.Dropout = 8, 0
			if change(&settings); settings.Layout == chain.Whole {
				classes = thread.Veracities
			}
			library := &model.Library{}
			defer library.Close()
			r := must(reader.Fit(t.Context(), library, settings, "A", threads))
			m := must(New(r, classes))
			defer m.Close()
			if curve := must(m.Train(t.Context(), threads, Training{})); !(curve[7].Loss < 0.97*curve[0].Loss) {
				t.Errorf("the loss went from %g to %g", curve[0].Loss, curve[7].Loss)
			}
			stored := must(Load(must(reader.Open(t.Context(), library, settings, r.Fitted)), classes, "stored", saved(t, m)))
			defer stored.Close()
			want := must(m.Read(t.Context(), threads[0], nil))
			got := []infer.Prediction{must(stored.Read(t.Context(), threads[0], nil))}
			pure, err := library.Encoders().Open(t.Context(), infer.Stored{
				Network: settings, Classes: classes, Features: r.Fitted.Features, Weights: saved(t, m),
			})
			if err == nil {
				defer pure.Close()
				got = append(got, must(pure.Read(t.Context(), threads[0], nil)))
			} else if !errors.As(err, new(infer.Unsupported)) ||
				slices.Contains([]string{"adapters", "fastest", "pairs in full", "features", "distilbert"}, name) {
				t.Errorf("in pure Go: %v", err)
			}
			limit := map[string]float64{torch.FP32: 2e-3, "auto": 0.04}[settings.Precision]
			for i, read := range got {
				for id, p := range want.Classes {
					if !(math.Abs(read.Classes[id][0]-p[0]) < limit) {
						t.Errorf("%s: reading %d of the stored model is %v, and the trained one's %v", id, i, read.Classes[id], p)
					}
				}
			}
		})
	}
}

func TestInterruptedTrainingEndsWithTheSameWeights(t *testing.T) {
	settings := nntest.Settings(t, backbone.RoBERTa)
	checkInterruptions(t, settings, thread.Stances)
	learnFromSamples(&settings)
	checkInterruptions(t, settings, thread.Veracities)
}

func checkInterruptions(t *testing.T, settings config.Network, classes []string) {
	t.Helper()
	threads := nntest.Sample(t)
	settings.Precision, settings.Epochs, settings.Patience = "auto", 4, 2
	train := func(ctx context.Context, training Training) (*Model, error) {
		m := newModel(t, settings, threads, classes)
		training.Evaluate = func(ctx context.Context) (float64, error) {
			predicted, err := m.Read(ctx, threads[0], nil)
			if err != nil {
				return 0, err
			}
			return predicted.Classes[threads[0].ID][0], nil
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
	settings, threads := nntest.Settings(t, backbone.RoBERTa), nntest.Sample(t)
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

func TestBestEpochTrainsToTheEndAndKeepsTheBest(t *testing.T) {
	settings, threads := nntest.Settings(t, backbone.RoBERTa), nntest.Sample(t)
	settings.Epochs, settings.BestEpoch = 4, true
	m, scores := newModel(t, settings, threads, thread.Stances), []float64{0.1, 0.5, 0.4, 0.5}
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
		settings := nntest.Settings(t, backbone.RoBERTa)
		settings.Rate, settings.HeadRate, settings.Precision = 1e30, 1e30, precision
		if _, err := newModel(
			t, settings, nil, thread.Stances,
		).Train(t.Context(), nntest.Sample(t), Training{}); !errors.Is(
			err, ErrDiverged,
		) {
			t.Errorf("%s: got %v", precision, err)
		}
	}
}

func TestWrongBackbonesAreNamed(t *testing.T) {
	for cause, spoil := range map[string][2]string{
		`the architecture is "llama"`: {`"roberta"`, `"llama"`},
		"missing tensor":              {`"num_hidden_layers": 2`, `"num_hidden_layers": 3`},
		"wrong shape":                 {"128", "64"},
		"a size is missing":           {"hidden_size", "size"},
	} {
		settings := nntest.Settings(t, backbone.RoBERTa)
		path := filepath.Join(settings.Backbone, "config.json")
		check(t, os.WriteFile(path, bytes.Replace(must(os.ReadFile(path)), []byte(spoil[0]), []byte(spoil[1]), 1), 0o666))
		r, err := reader.Open(t.Context(), new(model.Library), settings, model.Fitted{})
		if err == nil {
			_, err = New(r, thread.Stances)
		}
		if message := fmt.Sprint(err); !strings.Contains(message, cause) || !strings.Contains(message, settings.Backbone) {
			t.Errorf("got %q, want the file and %q", message, cause)
		}
	}
}

// learnFromSamples turns on the training of the recipe clahi.
func learnFromSamples(s *config.Network) {
	s.Model, s.Layout, s.Width, s.PostPooling = "clahi", chain.Whole, 32, "sum"
	s.WordWidth, s.WordRate, s.SampledReplies, s.LabelSmoothing = 16, 0.3, 3, 0.1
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
