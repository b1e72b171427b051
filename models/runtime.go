//go:build libtorch

package models

import (
	"context"

	"hearsay/internal/infer"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/internal/train/torch"
	"hearsay/models/reader"
	"hearsay/models/transformer"
)

func init() { model.Libtorch = libtorch{} }

type libtorch struct{}

func (libtorch) Describe(device, precision string) (rundir.Versions, error) {
	backend, err := torch.Choose(device, precision)
	return rundir.Versions{
		Libtorch: torch.Version(), Device: backend.Device(), Precision: backend.Precision, Threads: torch.Threads(),
	}, err
}

func (libtorch) Open(ctx context.Context, library *model.Library, stored model.Stored) (model.Member, error) {
	content, err := stored.Weights()
	if err != nil {
		return model.Member{}, err
	}
	r, err := reader.Open(ctx, library, stored.Recipe.Network, stored.Fitted)
	if err != nil {
		return model.Member{}, err
	}
	network, err := Load(r, stored.Classes, stored.Dir.Path(model.WeightsFile), content)
	if err != nil {
		return model.Member{}, err
	}
	return network.member(), nil
}

func (m *Model) member() model.Member {
	return model.Member{
		Predict: func(ctx context.Context, in model.Input) (model.Prediction, error) {
			return m.Read(ctx, in.Thread, in.Progress)
		},
		Explain: m.Explain,
		Close:   m.Close,
	}
}

func (libtorch) Frozen(from *backbone.Backbone, options infer.EncoderOptions) (infer.Pooler, error) {
	return transformer.NewFrozen(from, options)
}
