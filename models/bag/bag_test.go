package bag

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"hearsay/thread"
)

// story makes a thread with a denial and a question, and no plain comment.
func story(id int, label, source string) thread.Thread {
	return thread.Thread{ID: fmt.Sprint(id), Label: label, Posts: []thread.Post{
		{ID: "s", Text: source, Stance: thread.Support},
		{ID: "a", Parent: "s", Text: "that is fake", Stance: thread.Deny},
		{ID: "b", Parent: "s", Text: "who says so?", Stance: thread.Query},
	}}
}

func stories() (threads []thread.Thread) {
	for i := range 4 {
		threads = append(
			threads, story(2*i, thread.True, "the bridge is closed"), story(2*i+1, thread.False, "sharks swim in the mall"),
		)
	}
	return threads
}

func TestStanceLearnsAndReloads(t *testing.T) {
	threads, dir := stories(), t.TempDir()
	model, err := FitStance(threads, thread.Stances)
	if err != nil {
		t.Fatal(err)
	}
	rows := model.Predict(threads[0])
	for i, row := range rows {
		if got := thread.Stances[floats.MaxIdx(row)]; got != threads[0].Posts[i].Stance ||
			math.Abs(floats.Sum(row)-1) > 1e-9 {
			t.Errorf("post %d: got %s from %v", i, got, row)
		}
	}
	if err := model.Save(dir); err != nil {
		t.Fatal(err)
	}
	if loaded, err := LoadStance(os.DirFS(dir), dir); err != nil || !reflect.DeepEqual(loaded.Predict(threads[0]), rows) {
		t.Errorf("the loaded model differs: %v", err)
	}
}

func TestCrossFitDoesNotSeeAThreadsOwnStances(t *testing.T) {
	threads := stories()
	copied := thread.Thread{ID: threads[0].ID, Posts: []thread.Post{{ID: "s", Text: "that is fake"}}}
	stranger := thread.Thread{ID: "new", Posts: copied.Posts}
	threads = append(threads, copied, stranger)
	before, err := CrossFit(threads, 1)
	if err != nil {
		t.Fatal(err)
	}
	threads[0].Posts[1].Stance = thread.Comment
	after, err := CrossFit(threads, 1)
	if err != nil {
		t.Fatal(err)
	}
	for i, sees := range map[int]bool{0: false, len(threads) - 2: false, len(threads) - 1: true} {
		if len(after[i]) != len(threads[i].Posts) || reflect.DeepEqual(before[i], after[i]) == sees {
			t.Errorf("thread %d: %v became %v", i, before[i], after[i])
		}
	}
	if alone, err := CrossFit(threads[:1], 1); err != nil || alone[0] != nil {
		t.Errorf("a single thread: got %v, %v", alone, err)
	}
}

func TestThreadsLearnAndReload(t *testing.T) {
	threads, dir := stories(), t.TempDir()
	model, err := FitThreads(threads, thread.Veracities)
	if err != nil {
		t.Fatal(err)
	}
	if err := model.Save(dir); err != nil {
		t.Fatal(err)
	}
	loaded, err := LoadThreads(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, each := range threads {
		row := loaded.Predict(each)
		if loaded.Classes()[floats.MaxIdx(row)] != each.Label || !slices.Equal(row, model.Predict(each)) {
			t.Errorf("thread %s: got %v", each.ID, row)
		}
	}
}

func TestOneBlankThreadIsEnough(t *testing.T) {
	blank := thread.Thread{Label: thread.False, Posts: []thread.Post{{Stance: thread.Query}}}
	model, err := FitThreads([]thread.Thread{blank}, []string{thread.NonRumour, thread.Rumour})
	if err != nil || floats.MaxIdx(model.Predict(blank)) != 1 {
		t.Errorf("a false rumour is not learnt as a rumour: %v", err)
	}
	stance, err := FitStance([]thread.Thread{blank}, thread.Stances)
	if err != nil || thread.Stances[floats.MaxIdx(stance.Predict(blank)[0])] != thread.Query {
		t.Errorf("the one stance is not learnt: %v", err)
	}
}

func TestNoLabelsIsAnError(t *testing.T) {
	threads := []thread.Thread{{Posts: []thread.Post{{StandIn: true, Stance: thread.Support}}}}
	_, stanceErr := FitStance(threads, thread.Stances)
	_, crossErr := CrossFit(threads, 1)
	_, threadsErr := FitThreads(threads, thread.Veracities)
	if stanceErr == nil || crossErr == nil || threadsErr == nil {
		t.Errorf("got %v, %v, %v", stanceErr, crossErr, threadsErr)
	}
}
