package model

import (
	"context"
	"errors"
	"fmt"

	"hearsay/internal/infer"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/rundir"
)

// ErrNeedsLibtorch is wrapped when a build without libtorch is asked for what only libtorch does.
var ErrNeedsLibtorch = errors.New(
	"needs the build with libtorch, which `make build` gives on Linux (see docs/install.md)")

// Libtorch is nil unless the program imports package models.
var Libtorch Runtime

// Runtime is what reading may ask of libtorch.
type Runtime interface {
	// Describe resolves a device and a precision on this machine.
	Describe(device, precision string) (rundir.Versions, error)
	// Open loads any network.
	Open(context.Context, *Library, Stored) (Member, error)
	// Frozen runs a backbone as it is.
	Frozen(*backbone.Backbone, infer.EncoderOptions) (infer.Pooler, error)
}

func onGPU(device, precision string) bool {
	if Libtorch == nil || device == "cpu" || device == "" {
		return false
	}
	versions, _ := Libtorch.Describe(device, precision) // libtorch reports the error when it is used
	return versions.Device == "cuda"
}

// openFrozen prefers pure Go, so that both builds give the same vectors.
func openFrozen(b *backbone.Backbone, options infer.EncoderOptions) (infer.Pooler, error) {
	switch {
	case b.Config.BERT != nil && !onGPU(options.Device, options.Precision):
		return infer.NewEncoder(b, options, infer.Learned{})
	case Libtorch == nil:
		return nil, fmt.Errorf("the architecture %s %w", b.Config.Kind, ErrNeedsLibtorch)
	}
	return Libtorch.Frozen(b, options)
}
