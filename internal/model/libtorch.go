package model

import (
	"context"
	"errors"
	"io"
	"sync"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/infer"
	"hearsay/internal/rundir"
	"hearsay/thread"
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
	NewNetworks(progress io.Writer, oneCore bool) Networks
}

// Networks opens networks that share their backbones.
type Networks interface {
	Open(context.Context, Stored) (Member, error)
	Pin(ctx context.Context, backbone string) (string, error)
	Pooling(ctx context.Context, backbone string) (string, error)
	Sentences(ctx context.Context, settings config.Network, pooling string) (Sentences, error)
	Entailment(ctx context.Context, name string, settings config.Network) (PostReader, error)
	Layout(ctx context.Context, r config.Recipe, train []thread.Thread) (chain.Layout, func([]int) string, error)
	Close()
}

// Sentences gives each text one vector.
type Sentences func(ctx context.Context, texts []string) ([][]float32, error)

// PostReader gives a row for each post of a thread.
type PostReader func(context.Context, thread.Thread) ([][]float64, error)

// Library opens each backbone once, and remembers what frozen networks computed with it.
type Library struct {
	Progress io.Writer // for downloads
	// OneCore gives each of its trained networks one core, so that several can compute at once.
	OneCore bool

	networks Networks
	encoders infer.Library
	prepare  sync.Once
}

// Encoders returns the library's part in pure Go.
func (l *Library) Encoders() *infer.Library {
	l.prepare.Do(func() { l.encoders.Progress = l.Progress })
	return &l.encoders
}

func onGPU(n config.Network) bool {
	if Libtorch == nil {
		return false
	}
	versions, _ := Libtorch.Describe(n.Device, n.Precision) // libtorch reports the error when it is used
	return versions.Device == "cuda"
}

// Networks returns the library's part on libtorch.
func (l *Library) Networks() (Networks, error) {
	if Libtorch == nil {
		return nil, ErrNeedsLibtorch
	}
	if l.networks == nil {
		l.networks = Libtorch.NewNetworks(l.Progress, l.OneCore)
	}
	return l.networks, nil
}

// Close frees the sentence encoders and the entailment models.
func (l *Library) Close() {
	if l.encoders.Close(); l.networks != nil {
		l.networks.Close()
	}
}
