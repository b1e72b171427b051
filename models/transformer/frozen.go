//go:build libtorch

package transformer

import (
	"cmp"
	"context"
	"slices"

	"hearsay/chain"
	"hearsay/internal/config"
	"hearsay/internal/infer"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/train/torch"
	"hearsay/models/nn"
)

// frozen is an infer.Encoder on libtorch, for a GPU or for ModernBERT.
type frozen struct {
	backend torch.Backend
	weights nn.Weights
	encoder encoder
}

// NewFrozen runs a backbone as it is, until its Close.
func NewFrozen(from *backbone.Backbone, options infer.EncoderOptions) (infer.Pooler, error) {
	f := &frozen{}
	settings := config.Network{
		Device: cmp.Or(options.Device, "cpu"), Precision: cmp.Or(options.Precision, "auto"),
		Layers: options.Layers, Tuning: nn.Frozen,
	}
	var err error
	f.backend, err = f.weights.Build(settings, from, nil, func(b nn.Builder) { f.encoder = newEncoder(b, from.Config, 0) })
	return f, err
}

func (f *frozen) Pool(ctx context.Context, rows []chain.Row, _ func(float64)) (means [][]float32, err error) {
	const rowsAtOnce = 8
	for rows := range slices.Chunk(rows, rowsAtOnce) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := f.backend.Run(func(s *torch.Scope) {
			pooled := meanOfTargets(s, f.encoder, newInput(rows, false))
			means = slices.AppendSeq(means, slices.Chunk(s.Values(pooled), pooled.Size(1)))
		}); err != nil {
			return nil, err
		}
	}
	return means, nil
}

func (f *frozen) Close() { f.weights.Keeper.Close() }

func meanOfTargets(s *torch.Scope, e encoder, in input) torch.Tensor {
	return s.MeanRows(s.Rows(e.encode(s, in, nil), in.pooled), in.pools, len(in.targets))
}
