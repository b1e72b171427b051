//go:build libtorch

package torch

import (
	"runtime"
	"sync"

	"hearsay/internal/train/torch/native"
)

// A scope runs on one OS thread from start to end. libtorch keeps its last error,
// its gradient mode and a pool of workers for each thread that calls it.
var (
	// allCores does one job at a time.
	allCores = sync.OnceValue(func() chan<- func() {
		return serve(1, func() { native.Threads() }) // which starts the pool that the kernels share
	})
	// singleCores does a job on each core.
	singleCores = sync.OnceValue(func() chan<- func() { return serve(Threads(), native.UseOneCore) })
)

func (b Backend) engine() chan<- func() {
	if b.OneCore {
		return singleCores()
	}
	return allCores()
}

func serve(threads int, prepare func()) chan<- func() {
	jobs := make(chan func())
	for range threads {
		go func() {
			runtime.LockOSThread()
			prepare()
			for job := range jobs {
				job()
			}
		}()
	}
	return jobs
}

// Threads returns how many threads libtorch computes on.
func Threads() int {
	threads := make(chan int, 1)
	allCores() <- func() { threads <- native.Threads() }
	return <-threads
}
