package recipe

import (
	"runtime"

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
