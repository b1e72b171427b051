package experiment

import (
	"runtime"
	"syscall"

	"hearsay/internal/rundir"
	"hearsay/internal/torch"
)

// version is set by the Makefile, from git.
var version = "unknown"

// VersionsFor resolves a device and a precision on this machine.
func VersionsFor(device, precision string) (rundir.Versions, error) {
	backend, err := torch.Choose(device, precision)
	return rundir.Versions{
		Hearsay: version, Go: runtime.Version(), Libtorch: torch.Version(),
		Device: backend.Device(), Precision: backend.Precision, Threads: torch.Threads(),
	}, err
}

// PeakMemory returns the most memory that this process has held, in MiB.
func PeakMemory() int {
	var usage syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &usage) != nil {
		return 0
	}
	return int(usage.Maxrss >> 10)
}
