package experiment

import (
	"runtime"
	"runtime/debug"

	"hearsay/internal/model"
	"hearsay/internal/rundir"
)

// version is set by the Makefile, from git. Another build has the one that Go gave it.
var version string

// VersionsFor resolves a device and a precision on this machine.
func VersionsFor(device, precision string) (v rundir.Versions, err error) {
	v = rundir.Versions{Device: "cpu", Precision: precision, Threads: runtime.GOMAXPROCS(0)}
	if model.Libtorch != nil {
		v, err = model.Libtorch.Describe(device, precision)
	} else if precision == "auto" {
		v.Precision = "int8"
	}
	v.Hearsay, v.Go = version, runtime.Version()
	if build, found := debug.ReadBuildInfo(); found && version == "" {
		v.Hearsay = build.Main.Version
	}
	return v, err
}
