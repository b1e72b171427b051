package recipe

import (
	"runtime"
	"syscall"

	"hearsay/internal/torch"
)

// version is set by the Makefile, from git.
var version = "unknown"

// Versions names what a figure was computed with.
type Versions struct {
	Hearsay   string `json:"hearsay"`
	Go        string `json:"go"`
	Libtorch  string `json:"libtorch"`
	Device    string `json:"device"`
	Precision string `json:"precision"`
	Threads   int    `json:"threads"`
}

// VersionsFor resolves a device and a precision on this machine.
func VersionsFor(device, precision string) (Versions, error) {
	backend, err := torch.Choose(device, precision)
	return Versions{version, runtime.Version(), torch.Version(), backend.Device(), backend.Precision, torch.Threads()}, err
}

// PeakMemory returns the most memory that this process has held, in MiB.
func PeakMemory() int {
	var usage syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &usage) != nil {
		return 0
	}
	return int(usage.Maxrss >> 10)
}
