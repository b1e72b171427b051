//go:build libtorch

package models

import (
	"slices"
	"sync"

	"hearsay/chain"
	"hearsay/internal/torch"
)

// sharedPasses lets the batches of concurrent callers go through the backbone together,
// since a small thread alone would spend its time fetching weights.
type sharedPasses struct {
	network *transformer
	backend torch.Backend
	turn    chan struct{} // held by the caller that runs a pass

	mutex   sync.Mutex
	waiting []*request
}

type request struct {
	rows []chain.Row
	done chan struct{}
	// These are set when done is closed.
	scores scores
	err    error
}

// newSharedPasses returns nil unless a row's numbers are the same, bit for bit, in any batch.
// That is so for BERT's network in 8 bits, once its adapters are merged.
func newSharedPasses(stored network, backend torch.Backend) *sharedPasses {
	n, isTransformer := stored.(*transformer)
	if !isTransformer {
		return nil
	}
	encoder, isBERT := n.backbone.(bert)
	if c := encoder.config; !isBERT || !backend.KeepsRowsApart(c.Width/c.Heads, c.Inner) {
		return nil
	}
	return &sharedPasses{network: n, backend: backend, turn: make(chan struct{}, 1)}
}

func (p *sharedPasses) score(rows []chain.Row) (scores, error) {
	r := &request{rows: rows, done: make(chan struct{})}
	p.mutex.Lock()
	p.waiting = append(p.waiting, r)
	p.mutex.Unlock()
	for {
		select {
		case <-r.done:
			return r.scores, r.err
		case p.turn <- struct{}{}:
			p.run(p.take())
			<-p.turn
		}
	}
}

// take returns the oldest requests that fit into one pass.
func (p *sharedPasses) take() []*request {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	count, tokens := 0, 0
	for ; count < len(p.waiting); count++ {
		for _, row := range p.waiting[count].rows {
			tokens += row.Length()
		}
		if count > 0 && tokens > predictionTokens {
			break
		}
	}
	taken := slices.Clone(p.waiting[:count])
	p.waiting = slices.Delete(p.waiting, 0, count)
	return taken
}

func (p *sharedPasses) run(requests []*request) {
	if len(requests) == 0 {
		return
	}
	var rows []chain.Row
	for _, r := range requests {
		rows = append(rows, r.rows...)
	}
	err := p.backend.Run(func(s *torch.Scope) {
		pooled, _ := p.network.pool(s, newInput(rows, false))
		first := 0
		for _, r := range requests { // each has the head to itself, as BLAS sums by the size of the batch
			in := newInput(r.rows, false)
			r.scores = scoresOf(s, p.network.head.apply(s, s.Narrow(pooled, 0, first, len(in.targets)), in))
			first += len(in.targets)
		}
	})
	for _, r := range requests {
		r.err = err
		close(r.done)
	}
}
