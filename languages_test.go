//go:build libtorch

package hearsay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/internal/progress"
	"hearsay/internal/rundir"
	"hearsay/internal/tiny"
	"hearsay/internal/train/learner"
	_ "hearsay/models"
	"hearsay/thread"
)

// The posts are invented.
var (
	inEnglish = conversation("The bridge is closed", "No it is not, I have just crossed it")
	inSpanish = conversation("Dicen que el puente está cerrado desde ayer", "No es verdad, acabo de pasar por ahí")
	inKorean  = conversation("내일부터 지하철 요금이 두 배로 오른대요", "아니에요 시청에서 사실이 아니라고 했어요")
)

func conversation(source, reply string) thread.Thread {
	return thread.Thread{ID: "0", Posts: []thread.Post{{ID: "0", Text: source}, {ID: "1", Parent: "0", Text: reply}}}
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tinyRun trains a run of a task on one thread, into dir.
func tinyRun(t *testing.T, dir, task string, settings ...string) rundir.Dir {
	t.Helper()
	r, err := config.Load("default", task, append(settings, "epochs=1", "bag_share=0")...)
	succeed(t, err)
	labelled := conversation("a", "b")
	labelled.Label, labelled.Posts[1].Stance = thread.True, thread.Deny
	succeed(t, learner.Fit(t.Context(), r, learner.Training{
		Task: r.Task(), Threads: []thread.Thread{labelled}, Library: &model.Library{},
		Dir: filepath.Join(dir, rundir.ModelFolder), Work: t.TempDir(), Log: progress.Log{Out: io.Discard},
	}))
	succeed(t, os.WriteFile(filepath.Join(dir, rundir.MetricsFile), fmt.Appendf(nil, `{"task": %q}`, task), 0o666))
	return rundir.At(dir)
}

func tinyBuiltIn(t *testing.T) (b model.Catalog, multilingualBackbone string) {
	t.Helper()
	b = model.Catalog{}
	b[model.Shipped] = tinyRun(t, t.TempDir(), "B", "model=crowd", "stances=shipped")
	tinyRun(t, b[model.Shipped].Path(rundir.StanceFolder), "A", "backbone="+tiny.Backbone(t, "roberta"))
	multilingualBackbone = tiny.Backbone(t, "xlm-roberta")
	b[Multilingual] = tinyRun(t, t.TempDir(), "A", "backbone="+multilingualBackbone)
	return b, multilingualBackbone
}

func loaded(t *testing.T, b model.Catalog, runs ...string) *Model {
	t.Helper()
	m, err := load(t.Context(), b, Options{Runs: runs})
	succeed(t, err)
	t.Cleanup(m.Close)
	return m
}

// expect takes parts of the reason and of the warnings; an empty one means that there must be none.
func expect(t *testing.T, m *Model, one thread.Thread, language, model, declined, warning string) {
	t.Helper()
	r, err := m.Predict(t.Context(), one)
	has := func(text, part string) bool { return strings.Contains(text, part) && (text == "") == (part == "") }
	if err != nil || r.Language != language || r.Model != model || len(r.Posts) != 2 || r.Posts[1].Stance == "" ||
		!has(r.Declined, declined) || !has(strings.Join(r.Warnings, " "), warning) ||
		declined != "" && r.Veracity != thread.Unverified ||
		strings.Contains(r.Caveat, "in Chinese alone") != (model == Multilingual) {
		t.Errorf("want %s by %s, declined for %q, warning of %q; got %+v, %v", language, model, declined, warning, r, err)
	}
}

func TestEachThreadGoesToTheModelOfItsLanguage(t *testing.T) {
	b, _ := tinyBuiltIn(t)
	m := loaded(t, b)
	if expect(t, m, inEnglish, "English", "shipped", "", ""); m.other.latest != nil {
		t.Error("an English thread opened the multilingual model")
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { expect(t, m, inSpanish, "Spanish", Multilingual, "", "") })
		group.Go(func() { expect(t, m, inKorean, "Korean", Multilingual, "Korean", "not checked on") })
		group.Go(func() { expect(t, m, inEnglish, "English", "shipped", "", "") })
	}
	group.Wait()
}

func TestAForeignReplyIsReadByTheModelThatKnowsIt(t *testing.T) {
	b, _ := tinyBuiltIn(t)
	mixed := conversation("The bridge is closed and the police have sent all the cars back", "Das stimmt nicht.")
	got, err := loaded(t, b).Predict(t.Context(), mixed)
	succeed(t, err)
	want, err := loaded(t, b, Multilingual).Predict(t.Context(), mixed)
	if succeed(t, err); got.Language != "English" || !maps.Equal(got.Posts[1].Probabilities, want.Posts[1].Probabilities) {
		t.Errorf("got %s, %v; want %v", got.Language, got.Posts[1].Probabilities, want.Posts[1].Probabilities)
	}
	b[Multilingual] = rundir.At(t.TempDir())
	expect(t, loaded(t, b), mixed, "English", "shipped", "", "not in English (1)")
}

func TestAChosenModelIsNeverReplaced(t *testing.T) {
	b, _ := tinyBuiltIn(t)
	forced := loaded(t, b, Multilingual)
	expect(t, forced, inEnglish, "English", Multilingual, "", "")
	expect(t, forced, inKorean, "Korean", Multilingual, "Korean", "not checked on")
	b[Fast] = b[model.Shipped].Sub(rundir.StanceFolder)
	fast := loaded(t, b, Fast)
	expect(t, fast, inEnglish, "English", Fast, "", "")
	expect(t, fast, inSpanish, "Spanish", Fast, "Spanish", "only English")
	own := b[model.Shipped].Path(rundir.StanceFolder)
	expect(t, loaded(t, b, own), inSpanish, "Spanish", rundir.StanceFolder, "", "your model")
	b[model.Shipped] = tinyRun(t, t.TempDir(), "B", "model=transformer", "backbone="+tiny.Backbone(t, "roberta"))
	expect(t, loaded(t, b, own), inSpanish, "Spanish", rundir.StanceFolder, "Spanish", "your model")
}

func TestWithoutTheMultilingualModelOnlyForeignThreadsAreDeclined(t *testing.T) {
	t.Setenv("HF_HUB_OFFLINE", "1")
	b, backbone := tinyBuiltIn(t)
	succeed(t, os.RemoveAll(backbone))
	m := loaded(t, b)
	expect(t, m, inSpanish, "Spanish", "shipped", "Spanish", "could not be opened")
	expect(t, m, inEnglish, "English", "shipped", "", "")
	b[Multilingual] = rundir.At(t.TempDir())
	expect(t, loaded(t, b), inSpanish, "Spanish", "shipped", "Spanish", "only English")
	if _, err := load(t.Context(), b, Options{Runs: []string{Multilingual}}); err == nil {
		t.Error("a model that is not there was opened")
	}
}

func TestAnOpeningOutlivesItsCallerAndIsTriedAgainLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var tries atomic.Int32
		offline := errors.New("no network")
		lazy := &lazyModel{open: func(ctx context.Context) (*Model, error) {
			tries.Add(1)
			select {
			case <-time.After(time.Second):
				return nil, offline
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}}
		hasty, cancel := context.WithTimeout(t.Context(), time.Second/2)
		defer cancel()
		if _, err := lazy.await(hasty); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the hasty caller got %v", err)
		}
		for i, wait := range []time.Duration{0, retryAfter / 2, retryAfter} {
			time.Sleep(wait)
			if o, err := lazy.await(t.Context()); err != nil || !errors.Is(o.err, offline) || int(tries.Load()) != max(1, i) {
				t.Errorf("after %s more: %v, %+v, in %d tries", wait, err, o, tries.Load())
			}
		}
		time.Sleep(2 * retryAfter)
		o := lazy.begin(t.Context())
		if lazy.close(); !errors.Is(o.err, context.Canceled) {
			t.Errorf("closing ended the opening with %v", o.err)
		}
	})
}
