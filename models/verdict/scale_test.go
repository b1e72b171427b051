//go:build unix

package verdict

import (
	"fmt"
	"runtime"
	"syscall"
	"testing"

	"hearsay/thread"
)

// cost returns the bytes that work allocates, and the seconds of processor time that it takes.
func cost(t *testing.T, work func()) (bytes, seconds float64) {
	t.Helper()
	read := func() (float64, float64) {
		var memory runtime.MemStats
		var usage syscall.Rusage
		if runtime.ReadMemStats(&memory); syscall.Getrusage(syscall.RUSAGE_SELF, &usage) != nil {
			t.Fatal("the processor's time cannot be read")
		}
		return float64(memory.TotalAlloc), float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
	}
	bytesBefore, secondsBefore := read()
	work()
	bytes, seconds = read()
	return bytes - bytesBefore, seconds - secondsBefore
}

func TestManyDirectRepliesCostNoMoreEach(t *testing.T) {
	measure := func(replies int) (bytes, seconds float64) {
		examples := make([]Example, 2)
		for class := range examples {
			e := &examples[class]
			e.Thread = thread.Thread{ID: fmt.Sprint(class), Label: thread.Veracities[class]}
			e.Thread.Posts = []thread.Post{{ID: "s", Text: "the bridge is shut"}}
			for i := range replies {
				reply := thread.Post{ID: fmt.Sprint(i), Parent: "s", Text: fmt.Sprintf("is it fake w%d", i+class)}
				e.Thread.Posts = append(e.Thread.Posts, reply)
			}
			for range e.Thread.Posts {
				e.Stances = append(e.Stances, []float64{0.1, 0.2, 0.3, 0.4})
			}
		}
		return cost(t, func() {
			model, err := Fit(examples, DefaultOptions())
			if err != nil {
				t.Fatal(err)
			}
			model.Predict(examples[0])
			model.Reasons(examples[0])
		})
	}
	smallBytes, smallSeconds := measure(500)
	// Quadratic work would take a hundred times as much.
	if bytes, seconds := measure(5000); bytes > 20*smallBytes || seconds > 35*max(smallSeconds, 0.02) {
		t.Errorf("ten times the replies took %.0f times the memory and %.0f times the time",
			bytes/smallBytes, seconds/smallSeconds)
	}
}
