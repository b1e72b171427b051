//go:build libtorch

package models

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"hearsay/internal/torch"
	"hearsay/thread"
)

func TestAFileOfVectorsLosesNoWordToCaseOrPunctuation(t *testing.T) {
	settings, library := tinySettings(t, robertaKind), &Library{}
	settings.Model, settings.Vectors = "clahi", filepath.Join(t.TempDir(), "glove.txt")
	check(t, os.WriteFile(settings.Vectors, []byte("it 1\n's 2\nfake 3\n! 4\nUS 5\nus 6\n# 7\n"), 0o666))
	train := []thread.Thread{tree("a", []int{-1, 0}, []string{"Otters!", "OTTERS? Once"})}
	reader := must(library.FitReader(t.Context(), settings, "B", train))
	read := func() string { return reader.Spell(reader.Layout.Encode("It’s #FAKE! US Us Otters once fake")) }
	if got, want := read(), "it 's # fake ! US us otters <unknown> fake"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	reader.Fitted.CutsWords = false // as in a model that an earlier release stored
	reader = must(library.Reader(t.Context(), settings, reader.Fitted))
	if got, want := read(), "<unknown> <unknown> US <unknown> <unknown> <unknown> fake"; got != want {
		t.Errorf("an earlier model reads %q, want %q", got, want)
	}
}

// The states themselves are checked against PyTorch, in ESIM.
func TestASummedPostIsItsStatesOverTheRootOfTheirNumber(t *testing.T) {
	settings := tinySettings(t, robertaKind)
	settings.Model, settings.PostPooling = "clahi", "sum"
	m := formulaModel(t, settings)
	posts := m.network.(*clahi).posts
	read := posts.read(referenceThreads()[0])
	check(t, m.backend.Run(func(s *torch.Scope) {
		all := posts.encode(s, []readThread{read})
		for i, tokens := range read.tokens {
			inputs, rows := posts.words.distinct(s, [][]int{tokens})
			want := s.Scale(s.Sum(posts.lstm.states(s, inputs, rows), 0), 1/math.Sqrt(float64(len(tokens))))
			if off := largestDifference(s.Values(s.Rows(all, []int{i})), s.Values(want)); !(off < 1e-5) {
				t.Errorf("post %d is off by %g", i, off)
			}
		}
	}))
}
