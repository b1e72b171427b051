package schedule

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"hearsay/thread"
)

func TestReadingsComeInOrderAndEndAtTheFirstFailure(t *testing.T) {
	const threads = 200
	broken := errors.New("broken")
	for _, failing := range []int{0, 7, 150, threads} {
		synctest.Test(t, func(t *testing.T) {
			var busy atomic.Int64
			var overlapped atomic.Bool
			var got, want []string
			q := NewQueue(t.Context(), func(_ context.Context, one thread.Thread) (thread.Reading, error) {
				posts := int64(len(one.Posts))
				now := busy.Add(posts)
				defer busy.Add(-posts)
				if overlapped.CompareAndSwap(false, now > posts); now > max(window, posts) {
					t.Errorf("%d posts are under way", now)
				}
				number, _ := strconv.Atoi(one.ID)
				if time.Sleep(time.Duration(10-number%10) * time.Second); number >= failing {
					return thread.Reading{}, broken
				}
				return thread.Reading{ID: one.ID}, nil
			}, func(_ thread.Thread, reading thread.Reading) error {
				got = append(got, reading.ID)
				return nil
			})
			var added error
			for i := 0; i < threads && added == nil; i++ {
				if i < failing {
					want = append(want, strconv.Itoa(i))
				}
				added = q.Add(thread.Thread{ID: strconv.Itoa(i), Posts: make([]thread.Post, i*i%300)})
			}
			err := q.Wait()
			if !slices.Equal(got, want) || !overlapped.Load() || errors.Is(err, broken) != (failing < threads) ||
				!errors.Is(added, err) {
				t.Errorf("failing at %d: delivered %v; Add gave %v and Wait %v", failing, got, added, err)
			}
		})
	}
}

func TestAllThreadsAreReadSideBySideUnlessTheCallerGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		threads, started, told := []thread.Thread{{ID: "a"}, {ID: "b"}, {ID: "c"}}, time.Now(), 0
		slow := func(_ context.Context, one thread.Thread) (thread.Reading, error) {
			time.Sleep(time.Second)
			return thread.Reading{ID: one.ID}, nil
		}
		readings, err := ReadAll(t.Context(), threads, slow, func(done int) { told = done })
		if took := time.Since(started); err != nil || len(readings) != 3 || told != 3 || took != time.Second {
			t.Errorf("%d readings in %v, of which %d were told: %v", len(readings), took, told, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := ReadAll(ctx, threads, slow, nil); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled caller got %v", err)
		}
	})
}
