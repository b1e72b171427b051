package experiment

import (
	"runtime"

	"hearsay/internal/model"
	"hearsay/internal/rundir"
)

// version is set by the Makefile, from git.
var version = "unknown"

// VersionsFor resolves a device and a precision on this machine.
func VersionsFor(device, precision string) (v rundir.Versions, err error) {
	if v = (rundir.Versions{Device: "cpu", Precision: precision, Threads: runtime.GOMAXPROCS(0)}); model.Libtorch != nil {
		v, err = model.Libtorch.Describe(device, precision)
	}
	v.Hearsay, v.Go = version, runtime.Version()
	return v, err
}
