//go:build libtorch

package models

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"hearsay/chain"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/model"
	"hearsay/internal/train/torch"
	"hearsay/models/nn/nntest"
	"hearsay/models/reader"
	"hearsay/thread"
)

func TestAFileOfVectorsLosesNoWordToCaseOrPunctuation(t *testing.T) {
	settings, library := nntest.Settings(t, backbone.RoBERTa), &model.Library{}
	settings.Model, settings.Vectors = "clahi", filepath.Join(t.TempDir(), "glove.txt")
	check(t, os.WriteFile(settings.Vectors, []byte("it 1\n's 2\nfake 3\n! 4\nUS 5\nus 6\n# 7\n"), 0o666))
	train := []thread.Thread{nntest.Tree("a", []int{-1, 0}, []string{"Otters!", "OTTERS? Once"})}
	r := must(reader.Fit(t.Context(), library, settings, "B", train))
	read := func() string { return r.Spell(r.Layout.Encode("It’s #FAKE! US Us Otters once fake")) }
	if got, want := read(), "it 's # fake ! US us otters <unknown> fake"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	r.Fitted.CutsWords = false // as in a model that an earlier release stored
	r = must(reader.Open(t.Context(), library, settings, r.Fitted))
	if got, want := read(), "<unknown> <unknown> US <unknown> <unknown> <unknown> fake"; got != want {
		t.Errorf("an earlier model reads %q, want %q", got, want)
	}
}

func TestFixedWordVectorsDoNotLearn(t *testing.T) {
	threads := nntest.Sample(t)
	for _, wordRate := range []float64{0, 0.3} {
		for _, fixed := range []bool{false, true} {
			settings := nntest.Settings(t, backbone.RoBERTa)
			settings.Model, settings.Layout, settings.WordWidth = "clahi", chain.Whole, 8
			settings.WordRate, settings.FixedWords = wordRate, fixed
			m := newModel(t, settings, threads, thread.Veracities)
			words := func() (values []float32) {
				check(t, m.backend.Run(func(s *torch.Scope) { values = s.Values(m.weights.Named()["words"]) }))
				return values
			}
			before := words()
			must(m.Train(t.Context(), threads, Training{}))
			if slices.Equal(before, words()) != fixed {
				t.Errorf("word_rate=%v, fixed_words=%v: the opposite happened", wordRate, fixed)
			}
		}
	}
}
