//go:build libtorch

package models

import (
	"os"
	"path/filepath"
	"testing"

	"hearsay/internal/infer/backbone"
	"hearsay/internal/model"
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
