// Package infer runs BERT-type networks in pure Go: stored stance models, sentence encoders and
// entailment models. A token's result depends neither on its batch nor on the number of cores.
package infer

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/edsrzf/mmap-go"
	lru "github.com/hashicorp/golang-lru/v2"

	"hearsay/chain"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/infer/kernel"
	"hearsay/internal/infer/schedule"
	"hearsay/internal/infer/tensors"
)

// batchTokens bounds a batch, and so the memory that it takes and the time for which others wait.
const batchTokens = 3072

// Unsupported names what only libtorch computes of a network.
type Unsupported string

func (u Unsupported) Error() string { return string(u) + " is not supported in pure Go" }

// EncoderOptions are the settings that shape an encoder; config.Network explains them.
type EncoderOptions struct {
	Layers            int
	Device            string // only for Library.Frozen
	Precision         string // fp32 and bf16 compute in fp32, and any other in int8
	Tuning            string // empty for the backbone as it is
	Rank, FixedLayers int
	Kernels           *kernel.Set // nil is the best
	AddedTokens       int         // after the backbone's own
	FixedWords        bool
}

// Encoder is a backbone's layers, with what a run learned merged into them. It is safe for concurrent use.
type Encoder struct {
	config  backbone.Config
	kernels *kernel.Set
	weights
	buffers
	batcher *schedule.Batcher[job]
	tokens  atomic.Int64

	open   sync.RWMutex // held for reading during a batch
	closed bool
	mapped mmap.MMap // nil where the weights are Go's memory
}

type job struct {
	rows  []chain.Row
	means [][]float32
}

// Learned is the weights that a run stored.
type Learned struct {
	Name    string // for errors
	Content []byte // safetensors
}

// NewEncoder packs a backbone's weights, or maps them from the cache where that was done before.
func NewEncoder(b *backbone.Backbone, options EncoderOptions, learned Learned) (*Encoder, error) {
	if b.Config.BERT == nil {
		return nil, Unsupported("the architecture " + b.Config.Kind)
	}
	e := &Encoder{config: b.Config.Cut(options.Layers), kernels: cmp.Or(options.Kernels, kernel.Best())}
	quantised := options.Precision != "fp32" && options.Precision != "bf16"
	if err := e.load(b, options, learned, quantised); err != nil {
		e.Close()
		return nil, err
	}
	e.prepareBuffers(quantised)
	e.batcher = schedule.NewBatcher(batchTokens, e.run)
	return e, nil
}

func (e *Encoder) load(b *backbone.Backbone, options EncoderOptions, learned Learned, quantised bool) (err error) {
	l := &loader{EncoderOptions: options, kernels: e.kernels}
	if options.Tuning == adapterTuning || options.Tuning == fullTuning || options.AddedTokens > 0 {
		if l.learned, err = tensors.Parse(learned.Name, learned.Content); err != nil {
			return err
		}
	}
	stamp, err := b.Stamp()
	if err != nil {
		return err
	}
	shape := e.config
	// These do not tell files apart.
	shape.BERT, options.Kernels, options.Device, options.Precision, options.Layers = nil, nil, "", "", 0
	name := sha256.Sum256(fmt.Appendln(nil,
		packingVersion, e.kernels.Name, stamp, shape, options, quantised, sha256.Sum256(learned.Content)))
	size := e.lay(e.config, quantised, nil)
	cached, openWeights := cacheFileFor(fmt.Sprintf("%x", name[:16]), size), b.OpenUnchecked
	if e.mapped = cached.open(size); e.mapped == nil {
		openWeights = b.OpenWeights
	}
	if l.pretrained, err = openWeights(); err != nil {
		return err
	}
	defer l.pretrained.Close()
	if e.words.table, err = l.openWords(e.config); err != nil {
		return err
	}
	if e.words.recent, err = lru.New[int, []float32](recentWords); err != nil {
		return err
	}
	if options.AddedTokens > 0 {
		if e.words.added = l.floats(l.learned.Find, "added_tokens", options.AddedTokens, e.config.Width); l.err != nil {
			return l.err
		}
	}
	if e.mapped != nil {
		e.lay(e.config, quantised, e.mapped)
		return nil
	}
	packed := make([]byte, size)
	e.lay(e.config, quantised, packed)
	if err := l.fill(&e.weights, e.config); err != nil {
		return err
	}
	cached.write(packed)
	return nil
}

// Width is the length of a vector.
func (e *Encoder) Width() int { return e.config.Width }

// Tokens counts those that were computed so far.
func (e *Encoder) Tokens() int { return int(e.tokens.Load()) }

// Pool returns a vector for each target of the rows, in their order: the mean of its tokens' last states.
// Progress, which may be nil, hears the share that is done.
func (e *Encoder) Pool(ctx context.Context, rows []chain.Row, progress func(done float64)) ([][]float32, error) {
	var all [][]float32
	for first := 0; first < len(rows); {
		end, tokens, targets := first, 0, 0
		for ; end < len(rows) && (end == first || tokens+rows[end].Length() <= batchTokens); end++ {
			tokens, targets = tokens+rows[end].Length(), targets+len(rows[end].Targets)
		}
		means := slices.Collect(slices.Chunk(floats(targets*e.Width()), e.Width()))
		if err := e.batcher.Do(ctx, job{rows[first:end], means}, tokens); err != nil {
			return nil, err
		}
		if all, first = append(all, means...), end; progress != nil {
			progress(float64(first) / float64(len(rows)))
		}
	}
	return all, nil
}

func (e *Encoder) run(jobs []job) error {
	e.open.RLock()
	defer e.open.RUnlock()
	if e.closed {
		return errors.New("the model is closed")
	}
	b := &batch{known: map[string]int{}}
	for _, j := range jobs {
		b.add(j.rows, j.means)
	}
	e.tokens.Add(int64(len(b.tokens)))
	return e.forward(b)
}

// Close frees the weights, once the batches that are under way have ended.
func (e *Encoder) Close() {
	e.open.Lock()
	defer e.open.Unlock()
	// Both were only read, so nothing is lost if they fail.
	if e.words.table != nil {
		_ = e.words.table.Close()
	}
	if e.mapped != nil {
		_ = e.mapped.Unmap()
	}
	e.closed, e.weights, e.mapped = true, weights{}, nil
}
