//go:build libtorch

// Package nn holds what the networks are built from: their weights, their layers and their batches.
package nn

import (
	"math/rand/v2"
	"slices"

	"hearsay/chain"
	"hearsay/internal/train/torch"
	"hearsay/thread"
)

// Network is what the training loop and prediction need of a model.
type Network interface {
	// TrainingBatches prepares threads once, and returns what deals out an epoch.
	TrainingBatches(threads []thread.Thread) func(*rand.Rand) []Batch
	// Batches lays out one thread for prediction.
	Batches(t thread.Thread) []Batch
}

// Batch is one forward pass. Only the id and label of a target matter here.
type Batch struct {
	Targets []chain.Target
	Forward func(*torch.Scope) Output
}

// Output is what a forward pass gives.
type Output struct {
	Logits torch.Tensor // [targets, classes]
	// These may be absent.
	ExtraLoss torch.Tensor
	Pooled    torch.Tensor // [targets, width]: what the heads read
	Basis     torch.Tensor // [targets, bases]
	Claim     torch.Tensor // [targets, 2]: none, or a claim
}

// Chunked makes a batch of every so many items.
func Chunked[T any](items []T, size int, newBatch func([]T) Batch) []Batch {
	var batches []Batch
	for chunk := range slices.Chunk(items, size) {
		batches = append(batches, newBatch(chunk))
	}
	return batches
}

// Shuffled returns a copy in random order.
func Shuffled[T any](items []T, random *rand.Rand) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// ShuffledBatches returns what deals the items out anew in every epoch.
func ShuffledBatches[T any](items []T, size int, newBatch func([]T) Batch) func(*rand.Rand) []Batch {
	return func(random *rand.Rand) []Batch { return Chunked(Shuffled(items, random), size, newBatch) }
}
