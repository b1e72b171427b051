package model

import (
	"context"
	"io"
	"sync"

	"hearsay/internal/config"
	"hearsay/internal/infer"
)

// Library opens each backbone once, and remembers what frozen networks computed with it.
type Library struct {
	Progress io.Writer // for downloads
	// OneCore gives each network on libtorch one core, so that several can compute at once.
	OneCore bool

	encoders infer.Library
	prepare  sync.Once
}

// Encoders returns the backbones and the frozen networks on them.
func (l *Library) Encoders() *infer.Library {
	l.prepare.Do(func() { l.encoders.Progress, l.encoders.Frozen = l.Progress, openFrozen })
	return &l.encoders
}

// Sentences returns the sentence encoder on the settings' backbone. A nil pooling takes the backbone's own.
func (l *Library) Sentences(ctx context.Context, n config.Network, pooling *string) (*infer.Sentences, error) {
	return l.Encoders().Sentences(ctx, infer.SentenceOptions{
		Backbone: n.Backbone, Layers: n.Layers, Device: n.Device, Precision: n.Precision, Pooling: pooling,
	})
}

// Close frees the sentence encoders and the entailment models.
func (l *Library) Close() { l.encoders.Close() }
