package schedule

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestEachKeepsToTheCoresAndSurvivesAFault(t *testing.T) {
	var busy, ran atomic.Int64
	err := Each(100, func(i int) error {
		defer busy.Add(-1)
		if ran.Add(1); busy.Add(1) > int64(Cores()) {
			t.Error("more tasks than cores")
		}
		if i == 7 {
			panic("seven")
		}
		return nil
	})
	if ran.Load() != 100 || !strings.HasPrefix(fmt.Sprint(err), "internal error: seven") {
		t.Errorf("%d tasks ran, and gave %v", ran.Load(), err)
	}
}

func TestJobsThatWaitAreJoinedInTheirOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var batches [][]int
		var mutex sync.Mutex
		next := make(chan struct{})
		b := NewBatcher(10, func(jobs []int) error {
			mutex.Lock()
			batches = append(batches, jobs)
			mutex.Unlock()
			<-next
			return nil
		})
		impatient, giveUp := context.WithCancel(t.Context())
		for _, size := range []int{1, 2, 3, 5, 4, 20, 6} {
			go func() {
				ctx, want := t.Context(), error(nil)
				if size == 5 {
					ctx, want = impatient, context.Canceled
				}
				if err := b.Do(ctx, size, size); !errors.Is(err, want) {
					t.Errorf("job %d gave %v", size, err)
				}
			}()
			synctest.Wait()
		}
		giveUp()
		for range 5 {
			synctest.Wait()
			next <- struct{}{}
		}
		synctest.Wait()
		if want := [][]int{{1}, {2}, {3, 4}, {20}, {6}}; !reflect.DeepEqual(batches, want) {
			t.Errorf("got %v, want %v", batches, want)
		}
	})
}
