//go:build libtorch

package models

import (
	"math/rand/v2"
	"slices"

	"hearsay/chain"
	"hearsay/internal/model"
	"hearsay/internal/torch"
	"hearsay/thread"
)

// network is what the training loop and prediction need of a model.
type network interface {
	// trainingBatches prepares threads once, and returns what deals out an epoch.
	trainingBatches(threads []thread.Thread) func(*rand.Rand) []batch
	// batches lays out one thread for prediction.
	batches(t thread.Thread) []batch
}

// networks build the values of the setting "model" that package model describes as networks.
var networks = map[string]func(b builder, r *Reader, classes int) network{
	model.Transformer: newTransformer,
	"esim":            newESIM,
	"clahi":           newClaHi,
	"bigcn":           newBiGCN,
	"gru":             newGRURNN,
	"rvnn-down":       newTopDownRvNN,
	"rvnn-up":         newBottomUpRvNN,
	"plan":            newPLAN,
}

// batch is one forward pass. Only the id and label of a target matter here.
type batch struct {
	targets []chain.Target
	forward func(*torch.Scope) output
	rows    []chain.Row // only of a transformer
}

type output struct {
	logits torch.Tensor // [targets, classes]
	// These may be absent.
	extraLoss torch.Tensor
	basis     torch.Tensor // [targets, bases]
	claim     torch.Tensor // [targets, 2]: none, or a claim
}

func chunked[T any](items []T, size int, newBatch func([]T) batch) []batch {
	var batches []batch
	for chunk := range slices.Chunk(items, size) {
		batches = append(batches, newBatch(chunk))
	}
	return batches
}

func shuffled[T any](items []T, random *rand.Rand) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func shuffledBatches[T any](items []T, size int, newBatch func([]T) batch) func(*rand.Rand) []batch {
	return func(random *rand.Rand) []batch { return chunked(shuffled(items, random), size, newBatch) }
}
