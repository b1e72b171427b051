package rundir

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"
)

func TestInterruptedWorkGoesOnFromItsLastItem(t *testing.T) {
	path, stop := filepath.Join(t.TempDir(), "work", "thirds.json"), 3
	var computed []int
	third := func(i int) (float64, error) {
		if i == stop {
			return 0, context.Canceled
		}
		computed = append(computed, i)
		return float64(i) / 3, nil
	}
	if _, err := EachOnce(path, 5, nil, third); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	stop = -1
	got, err := EachOnce(path, 5, nil, third)
	if err != nil || !slices.Equal(got, []float64{0, 1.0 / 3, 2.0 / 3, 1, 4.0 / 3}) ||
		!slices.Equal(computed, []int{0, 1, 2, 3, 4}) {
		t.Errorf("got %v and %v, after computing %v", got, err, computed)
	}
}
