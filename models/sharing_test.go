//go:build libtorch

package models

import (
	"bytes"
	"fmt"
	"reflect"
	"runtime"
	"testing"

	"golang.org/x/sync/errgroup"

	"hearsay/internal/model"
	"hearsay/internal/torch"
	"hearsay/thread"
)

func TestThreadsThatShareAPassGetTheBitsTheyGetAlone(t *testing.T) {
	settings := tinySettings(t, robertaKind)
	settings.Precision, settings.BasisWeight, settings.ClaimWeight = torch.Int8, 1, 1
	if _, err := torch.Choose(settings.Device, settings.Precision); err != nil {
		t.Skip("skipped: ", err)
	}
	var threads []thread.Thread
	for i := range 40 {
		parents := []int{-1}
		for post := range i * i % 23 {
			parents = append(parents, post*i%(post+1))
		}
		texts := []string{fmt.Sprint("it is ", i*i), "no", "is it so?"}
		threads = append(threads, tree(fmt.Sprint("t", i, "-"), parents, texts))
	}
	reader := must(new(Library).FitReader(t.Context(), settings, "A", threads))
	fresh := must(New(reader, thread.Stances))
	defer fresh.Close()
	var weights bytes.Buffer
	check(t, fresh.Save(&weights))
	m := must(Load(reader, thread.Stances, "weights", weights.Bytes()))
	defer m.Close()

	m.shared.turn <- struct{}{} // so that all must wait, and then share
	got := make([]model.Prediction, len(threads))
	var callers errgroup.Group
	for i, one := range threads {
		callers.Go(func() (err error) {
			got[i], err = m.Read(t.Context(), one)
			return err
		})
	}
	for waiting := 0; waiting < len(threads); runtime.Gosched() {
		m.shared.mutex.Lock()
		waiting = len(m.shared.waiting)
		m.shared.mutex.Unlock()
	}
	<-m.shared.turn
	check(t, callers.Wait())

	m.shared = nil
	for i, one := range threads {
		if want := must(m.Read(t.Context(), one)); !reflect.DeepEqual(got[i], want) {
			t.Errorf("%s: shared %v, alone %v", one.ID, got[i], want)
		}
	}
}
