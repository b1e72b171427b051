package bag

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"hearsay/corpus"
	"hearsay/internal/testenv"
	"hearsay/submission"
	"hearsay/thread"
)

func TestStanceFloorOnRumourEval(t *testing.T) {
	read, err := corpus.Read(t.Context(), testenv.Shared(t, "data/rumoureval2019.tar.bz2"))
	if err != nil {
		t.Fatal(err)
	}
	split := func(name string) []thread.Thread {
		return slices.DeleteFunc(slices.Clone(read.Threads), func(each thread.Thread) bool { return each.Split != name })
	}
	model, err := FitStance(split(thread.Train), thread.Stances)
	if err != nil {
		t.Fatal(err)
	}
	predicted := map[string]string{}
	for _, each := range split(thread.Dev) {
		for i, row := range model.Predict(each) {
			predicted[each.Posts[i].ID] = thread.Stances[floats.MaxIdx(row)]
		}
	}
	f1 := submission.Classify(submission.KeyOf(split(thread.Dev)).A, predicted, nil).MacroF1
	if t.Logf("dev macro-F1 %.3f", f1); f1 < 0.47 {
		t.Error("the floor has sunk below 0.47")
	}
}
