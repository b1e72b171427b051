package models

import (
	"math/rand/v2"
	"slices"

	"hearsay/chain"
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

// Traits are what the stages around a network must know of it.
type Traits struct {
	// Chains is set where it reads the rows of the setting layout, and so can label posts.
	Chains bool
	// Trees is set where those rows may be whole trees.
	Trees bool
	// Pretrained is set where it runs the backbone's layers, and cannot do with word vectors.
	Pretrained bool
	// Corpora is set where it has a bias for each corpus, and can start from a stored model.
	Corpora bool
}

// networks maps Settings.Model to its network. A line here is all that a new one takes beside its file.
var networks = map[string]struct {
	build func(b builder, r *Reader, classes int) network
	Traits
}{
	"transformer": {newTransformer, Traits{Chains: true, Trees: true, Pretrained: true, Corpora: true}},
	"esim":        {newESIM, Traits{Chains: true}},
	"clahi":       {build: newClaHi},
	"bigcn":       {build: newBiGCN},
	"gru":         {build: newGRURNN},
	"rvnn-down":   {build: newTopDownRvNN},
	"rvnn-up":     {build: newBottomUpRvNN},
	"plan":        {build: newPLAN},
}

// Small reports whether a network's products are too small to gain by a second core.
func (s Settings) Small() bool {
	n, found := networks[s.Model]
	return found && !n.Chains && s.PostEncoder != sentenceEncoder
}

// Networks returns the traits of each network, by its value of Settings.Model.
func Networks() map[string]Traits {
	traits := make(map[string]Traits, len(networks))
	for name, n := range networks {
		traits[name] = n.Traits
	}
	return traits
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
