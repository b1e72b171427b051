package infer

import (
	"hearsay/internal/infer/kernel"
	"hearsay/internal/infer/tensors"
)

// projection is one of a backbone's large matmuls, with its adapter merged. Its sizes are padded.
type projection struct {
	inputs, outputs int
	bias            []float32
	// Each panel of sixteen outputs is stored in one of the two forms.
	groups []kernel.Group // [outputs/lanes, inputs/Depth]
	floats []float32      // [outputs/lanes, inputs, lanes]
}

// apply writes count outputs from first on to out, or adds them to it.
func (p *projection) apply(out kernel.Panels, in *operand, first, count int, add bool) {
	groups := p.inputs / kernel.Depth
	for row := first; row < first+count; row += lanes {
		to, bias := out, (*[lanes]float32)(p.bias[row:])
		to.Data = out.Data[(row-first)*out.RowStride:]
		if p.floats == nil {
			in.kernels.MatMul(to, p.groups[row/lanes*groups:][:groups], in.groups[:in.panels*groups], bias, add)
			continue
		}
		weights := kernel.Matrix{
			Data: p.floats[row*p.inputs:], Rows: lanes, Columns: p.inputs, RowStride: 1, ColumnStride: lanes,
		}
		biases := kernel.Matrix{Data: bias[:], Rows: lanes, Columns: 1, RowStride: 1}
		for panel := range in.panels {
			at := to.Data[panel*to.PanelStride:]
			in.kernels.Multiply(at, to.RowStride, biases, ones[:], 0, lanes, add)
			in.kernels.Multiply(at, to.RowStride, weights, in.floats[panel*p.inputs*lanes:], lanes, lanes, true)
		}
	}
}

// rows returns count outputs from first on, stride apart. They lie in room, which roomFor made.
func (p *projection) rows(room []float32, in *operand, first, count int) []float32 {
	before := first % lanes
	p.apply(kernel.Panels{Data: room, RowStride: stride, PanelStride: lanes}, in, first-before, before+count, false)
	return room[before*stride:]
}

func roomFor(rows int) []float32 { return floats((rows + 2*lanes) * stride) }

var ones = [lanes]float32{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}

// matrix is a projection as files have it: parts that are stacked, plus up·down.
type matrix struct {
	inputs, outputs int
	parts           []tensors.Tensor // each [outputs/len(parts), inputs]
	down, up        []float32        // [rank, inputs] and [outputs, rank], or nil
}

// pack stores the outputs from first up to end, which are whole panels.
func (p *projection) pack(kernels *kernel.Set, m matrix, first, end int) {
	rank, perPart := len(m.down)/m.inputs, m.outputs/len(m.parts)
	row, panel, up, scratch := floats(m.inputs), floats(p.inputs*lanes), floats(rank*lanes), new(kernel.Scratch)
	for ; first < end; first += lanes {
		clear(panel)
		clear(up)
		for output := first; output < min(first+lanes, m.outputs); output++ {
			m.parts[output/perPart].Read(row, output%perPart*m.inputs)
			setLane(panel[output-first:], row)
			setLane(up[min(len(up), output-first):], m.up[output*rank:][:rank])
		}
		if rank > 0 {
			down := kernel.Matrix{Data: m.down, Rows: m.inputs, Columns: rank, RowStride: 1, ColumnStride: m.inputs}
			kernels.Multiply(panel, lanes, down, up, lanes, lanes, true)
		}
		if p.floats != nil {
			copy(p.floats[first*p.inputs:], panel)
			continue
		}
		for g := range p.inputs / kernel.Depth {
			to := &p.groups[first/lanes*p.inputs/kernel.Depth+g]
			kernels.Quantise(to, kernel.Rows, panel[g*kernel.Depth*lanes:], lanes, scratch)
		}
	}
}

func setLane(panel, values []float32) {
	for i, value := range values {
		panel[i*lanes] = value
	}
}

// operand is a block's input to a projection, in the form that the projection has.
type operand struct {
	kernels       *kernel.Set
	width, panels int
	groups        []kernel.Group // [panels, width/Depth]
	floats        []float32      // [panels, width, lanes]
	scratch       *kernel.Scratch
}

func newOperand(kernels *kernel.Set, width int, quantised bool) operand {
	o := operand{kernels: kernels, width: width, scratch: new(kernel.Scratch)}
	if quantised {
		o.groups = make([]kernel.Group, blockPanels*width/kernel.Depth)
	} else {
		o.floats = floats(blockPanels * width * lanes)
	}
	return o
}

// setPanel sets all groups of a panel, which becomes the last.
func (o *operand) setPanel(panel int, values []float32) {
	o.panels = panel + 1
	for group := range o.width / kernel.Depth {
		o.set(panel, group, values[group*kernel.Depth*lanes:], lanes)
	}
}

// setGroup sets one group of so many panels.
func (o *operand) setGroup(group int, from kernel.Panels, panels int) {
	o.panels = panels
	for panel := range panels {
		o.set(panel, group, from.Data[panel*from.PanelStride:], from.RowStride)
	}
}

func (o *operand) set(panel, group int, values []float32, stride int) {
	at := panel*o.width/kernel.Depth + group
	if o.floats == nil {
		o.kernels.Quantise(&o.groups[at], kernel.Columns, values, stride, o.scratch)
		return
	}
	for i := range kernel.Depth {
		copy(o.floats[(at*kernel.Depth+i)*lanes:][:lanes], values[i*stride:])
	}
}
