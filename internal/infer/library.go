package infer

import (
	"context"
	"io"
	"sync"

	"hearsay/chain"
	"hearsay/internal/infer/backbone"
	"hearsay/internal/infer/kernel"
)

// Library opens each backbone and each frozen network once. The zero value is ready, and safe for concurrent use.
type Library struct {
	Progress io.Writer // for downloads; may be nil
	// Kernels are those that stored models run on; nil is the best.
	Kernels *kernel.Set
	// Frozen, if set, takes the place of NewEncoder for sentence encoders and entailment models.
	Frozen func(*backbone.Backbone, EncoderOptions) (Pooler, error)

	backbones   opened[string, *backbone.Backbone]
	sentences   opened[sentenceKey, *Sentences]
	entailments opened[entailmentKey, *Entailment]
}

// opened remembers what was opened without an error.
type opened[Key comparable, Value any] struct {
	mutex sync.Mutex
	all   map[Key]Value
}

func (o *opened[Key, Value]) get(key Key, open func() (Value, error)) (Value, error) {
	o.mutex.Lock()
	value, found := o.all[key]
	o.mutex.Unlock()
	if found {
		return value, nil
	}
	value, err := open() // unlocked, since it may download for minutes
	if err != nil {
		return value, err
	}
	return o.keep(key, value), nil
}

// keep returns the value that came first.
func (o *opened[Key, Value]) keep(key Key, value Value) Value {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if earlier, found := o.all[key]; found {
		if closer, ok := any(value).(interface{ Close() }); ok {
			closer.Close()
		}
		return earlier
	}
	if o.all == nil {
		o.all = map[Key]Value{}
	}
	o.all[key] = value
	return value
}

func (o *opened[Key, Value]) drain(each func(Value)) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for _, value := range o.all {
		each(value)
	}
	clear(o.all)
}

// Backbone returns the named backbone, downloading it if need be.
func (l *Library) Backbone(ctx context.Context, name string) (*backbone.Backbone, error) {
	return l.backbones.get(name, func() (*backbone.Backbone, error) {
		b, err := backbone.Open(ctx, name, l.Progress)
		if err != nil {
			return nil, err
		}
		return l.backbones.keep(b.Name, b), nil
	})
}

// Pooler is an Encoder, or its like on libtorch.
type Pooler interface {
	Pool(ctx context.Context, rows []chain.Row, progress func(done float64)) ([][]float32, error)
	Close()
}

func (l *Library) frozen(b *backbone.Backbone, options EncoderOptions) (Pooler, error) {
	if l.Frozen != nil {
		return l.Frozen(b, options)
	}
	return NewEncoder(b, options, Learned{})
}

// Close frees the sentence encoders and the entailment models. A Model has a Close of its own.
func (l *Library) Close() {
	l.sentences.drain((*Sentences).Close)
	l.entailments.drain((*Entailment).Close)
}
