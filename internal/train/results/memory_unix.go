//go:build unix

package results

import (
	"runtime"
	"syscall"
)

// PeakMemory returns the most memory that this process has held, in MiB.
func PeakMemory() int {
	var usage syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &usage) != nil {
		return 0
	}
	if runtime.GOOS == "darwin" { // which counts bytes
		return int(usage.Maxrss >> 20)
	}
	return int(usage.Maxrss >> 10)
}
