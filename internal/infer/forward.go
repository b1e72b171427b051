package infer

import (
	"math"
	"sync"

	"hearsay/internal/infer/kernel"
	"hearsay/internal/infer/schedule"
)

// Activations lie with tokens side by side, sixteen to a panel, so every kernel treats each token on its own.
const (
	lanes = kernel.Lanes
	// blockPanels bounds a block, the tokens that one core takes through a layer, so that they stay in its cache.
	blockPanels = 6
	// stride parts the rows that attention reads. A post may begin anywhere, so its last panel overshoots.
	stride = (blockPanels + 1) * lanes
	// queries are attended to at once.
	queries = 4 * lanes
)

// forward is BERT's forward pass over one batch. Only attention looks beyond a block.
func (e *Encoder) forward(b *batch) error {
	blocks := e.newBlocks(len(b.tokens))
	defer e.freeBlocks(blocks)
	each := func(step func(*block, *scratch) error) error {
		return schedule.Each(len(blocks), func(i int) error {
			s := e.scratches.Get().(*scratch)
			defer e.scratches.Put(s)
			return step(blocks[i], s)
		})
	}
	keys := b.keyRuns(blocks)
	for i := range e.layers {
		l := &e.layers[i]
		if err := each(func(k *block, _ *scratch) error {
			if i == 0 {
				if err := e.embed(b, k); err != nil {
					return err
				}
			}
			e.project(l, k)
			return nil
		}); err != nil {
			return err
		}
		if err := each(func(k *block, s *scratch) error {
			e.attend(l, b, keys, k, s)
			e.addAndNorm(k, &l.attended, &s.narrow, l.attentionNorm)
			e.expand(l, k, s)
			e.addAndNorm(k, &l.down, &s.wide, l.forwardNorm)
			return nil
		}); err != nil {
			return err
		}
	}
	return b.pool(blocks, e.config.Width)
}

// embed sets x to the normalised sum of each token's vector and its position's.
func (e *Encoder) embed(b *batch, k *block) error {
	clear(k.x[:k.panels()*k.panelSize])
	width := e.config.Width
	for i := range k.count {
		word, err := e.words.vector(b.tokens[k.first+i])
		if err != nil {
			return err
		}
		x := k.panel(i / lanes)[i%lanes:]
		position := e.positions[e.config.PositionRow(b.positions[k.first+i])*width:][:width]
		for j, value := range word[:width] {
			x[j*lanes] = value + position[j]
		}
	}
	e.normalise(k, e.norm)
	return nil
}

// project computes the block's keys and values. Its queries wait for attend, so that they never leave the cache.
func (e *Encoder) project(l *layer, k *block) {
	k.keys = l.qkv.rows(k.room, &k.input, e.config.Width, 2*e.config.Width)
}

// attend leaves the block's mixed values in s.narrow.
// They are quantised a group at a time, while they are in the cache.
func (e *Encoder) attend(l *layer, b *batch, keys [][]keyRun, k *block, s *scratch) {
	width, headWidth := e.config.Width, e.config.Width/e.config.Heads
	mixed, filled := kernel.Panels{Data: s.mixed, RowStride: stride, PanelStride: lanes}, 0
	for group, head := 0, 0; group*kernel.Depth < width; group++ {
		for ; filled < kernel.Depth && head < width; head, filled = head+headWidth, filled+headWidth {
			e.attendHead(b, keys, k, head, l.qkv.rows(s.queries, &k.input, head, headWidth), s.mixed[filled*stride:], s)
		}
		clear(s.mixed[min(filled, kernel.Depth)*stride : kernel.Depth*stride])
		s.narrow.setGroup(group, mixed, k.panels())
		filled = max(0, filled-kernel.Depth)
		copy(s.mixed, s.mixed[kernel.Depth*stride:][:filled*stride])
	}
}

// attendHead computes only what the tree mask leaves open, for the head that begins at a row of the keys.
func (e *Encoder) attendHead(b *batch, keys [][]keyRun, k *block, head int, q, mixed []float32, s *scratch) {
	width, headWidth := e.config.Width, e.config.Width/e.config.Heads
	scale, end := float32(1/math.Sqrt(float64(headWidth))), k.first+k.count
	// Going up, each post overwrites what the one before it wrote past its end.
	for first := k.first; first < end; {
		span := b.spanOf[first]
		count := min(b.spans[span].end()-first, end-first, queries)
		at, padded, seen := first-k.first, roundUp(count, lanes), 0
		for _, run := range keys[span] {
			s.scores = grown(s.scores, (seen+run.count)*padded)
			of := run.matrix(head, headWidth, true)
			// The next head has long left the cache.
			of.Near, of.Far = headWidth*stride, (width+headWidth)*stride
			e.kernels.Multiply(s.scores[seen*padded:], padded, of, q[at:], stride, padded, false) // [keys, queries]
			seen += run.count
		}
		for lane := 0; lane < padded; lane += lanes {
			e.kernels.Softmax(s.scores[lane:], seen, padded, scale)
		}
		seen = 0
		for _, run := range keys[span] {
			of := run.matrix(width+head, headWidth, false)
			e.kernels.Multiply(mixed[at:], stride, of, s.scores[seen*padded:], padded, padded, seen > 0)
			seen += run.count
		}
		first += count
	}
}

// expand leaves GELU of the first feed-forward matmul in s.wide. It is quantised as it is made, and never stored.
func (e *Encoder) expand(l *layer, k *block, s *scratch) {
	const size = kernel.Depth * lanes
	group := kernel.Panels{Data: s.group[:k.panels()*size], RowStride: lanes, PanelStride: size}
	for first := 0; first < l.up.outputs; first += kernel.Depth {
		l.up.apply(group, &k.input, first, kernel.Depth, false)
		e.kernels.GELU(group.Data, e.config.TanhGELU)
		s.wide.setGroup(first/kernel.Depth, group, k.panels())
	}
}

// addAndNorm ends a sublayer: its matmul adds straight into the residual stream.
func (e *Encoder) addAndNorm(k *block, p *projection, in *operand, n layerNorm) {
	p.apply(k.states(), in, 0, p.outputs, true)
	e.normalise(k, n)
}

// normalise also quantises each panel for the next matmul, while it is in the cache.
func (e *Encoder) normalise(k *block, n layerNorm) {
	for panel := range k.panels() {
		e.kernels.LayerNorm(k.panel(panel), n.weight, n.bias, float32(e.config.Epsilon))
		k.input.setPanel(panel, k.panel(panel))
	}
}

// block is a stretch of a batch's tokens.
type block struct {
	first, count int
	panelSize    int
	x            []float32 // [panels, width, lanes]
	input        operand   // x, quantised
	keys, room   []float32 // [2×width, stride], with the values after the keys; they lie in room
}

func (k *block) panels() int           { return parts(k.count, lanes) }
func (k *block) panel(i int) []float32 { return k.x[i*k.panelSize:][:k.panelSize] }

func (k *block) states() kernel.Panels {
	return kernel.Panels{Data: k.x, RowStride: lanes, PanelStride: k.panelSize}
}

// newBlocks cuts a batch evenly, so that all cores end together.
func (e *Encoder) newBlocks(tokens int) []*block {
	panels := parts(tokens, lanes)
	blocks := make([]*block, min(panels, roundUp(parts(panels, blockPanels), schedule.Cores())))
	for i := range blocks {
		k := e.blocks.Get().(*block)
		k.first = i * panels / len(blocks) * lanes
		k.count = min(tokens, (i+1)*panels/len(blocks)*lanes) - k.first
		blocks[i] = k
	}
	return blocks
}

func (e *Encoder) freeBlocks(blocks []*block) {
	for _, k := range blocks {
		e.blocks.Put(k)
	}
}

// scratch is what one core needs during a step.
type scratch struct {
	narrow, wide                  operand
	queries, mixed, scores, group []float32
}

// buffers keeps memory from one batch for the next.
type buffers struct{ blocks, scratches sync.Pool }

func (e *Encoder) prepareBuffers(quantised bool) {
	width := padded(e.config.Width)
	e.blocks.New = func() any {
		size := width * lanes
		return &block{
			panelSize: size, x: floats(blockPanels * size), input: newOperand(e.kernels, width, quantised),
			room: roomFor(2 * e.config.Width),
		}
	}
	e.scratches.New = func() any {
		return &scratch{
			narrow: newOperand(e.kernels, width, quantised), wide: newOperand(e.kernels, padded(e.config.Inner), quantised),
			mixed: floats((kernel.Depth + e.config.Width/e.config.Heads) * stride),
			group: floats(blockPanels * kernel.Depth * lanes), queries: roomFor(e.config.Width / e.config.Heads),
		}
	}
}

func floats(count int) []float32 { return make([]float32, count) }
func parts(count, size int) int  { return (count + size - 1) / size }
func roundUp(count, to int) int  { return parts(count, to) * to }

// padded is a width as it is stored. The rows that this adds hold zeros.
func padded(width int) int { return roundUp(width, kernel.Depth) }

func grown(values []float32, count int) []float32 {
	if count <= len(values) {
		return values
	}
	return append(values, floats(count)...)
}
