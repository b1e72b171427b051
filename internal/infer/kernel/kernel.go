// Package kernel holds the inner loops of a transformer, for predicting and for training.
//
// Each kernel is written once, in package gen, which emits Go assembly for AVX2, AVX-512 VNNI and
// ARM's dot-product instructions. plain.go has their twins in Go, for tests and for other processors.
//
// Data lies in panels of sixteen lanes, such as sixteen tokens, and no kernel sums across lanes.
// So a lane's result depends neither on its neighbours nor on the processor, bit for bit.
package kernel

//go:generate go run ./gen

import (
	"os"
	"slices"
	"sync"
	"unsafe"

	"hearsay/internal/infer/kernel/coefficient"
)

const (
	// Lanes is the width of a panel.
	Lanes = 16
	// Depth is how many numbers of a lane are quantised with one scale.
	Depth = 128
)

// Group is Depth numbers in each lane of a panel, quantised to int8.
//
// Both operands of a matmul are first rotated by one Hadamard matrix. That leaves every dot product
// as it was, and spreads a transformer's few very large activations over the whole group.
type Group struct {
	values [Depth / 4][Lanes][4]int8 // quad q holds the numbers q, q+32, q+64 and q+96
	scales [Lanes]float32
	starts [Lanes]int32 // x86 needs unsigned rows; a column's sum starts here, which cancels their offset
}

// Side is an operand of a matmul. A lane of Rows gives a row of the result, and a lane of Columns a column.
type Side int

// The two sides.
const (
	Rows Side = iota
	Columns
)

// limits bound a quantised lane. With AVX2 a sum over half a group stays in 16 bits: rounding adds
// at most 4 to a half's length, and (184+4) × (170+4) < 2^15, so by Cauchy-Schwarz the true sum fits.
// The peaks keep VPMADDUBSW from saturating: 2 × 255 × 63 < 2^15.
type limits struct {
	length, peak float32
	factor       float32 // of the scale: the two rotations multiply a dot product by Depth
	flip         uint32  // turns four unsigned bytes into signed ones, or is zero
}

const signBits = 0x80808080

var (
	columnLimits = limits{length: 170, peak: 63, factor: 1.0 / Depth, flip: signBits}
	signed       = [2]limits{Rows: {length: 184, peak: 127, factor: 1, flip: signBits}, Columns: columnLimits}
	unsignedRows = [2]limits{Rows: {length: 184, peak: 127, factor: 1}, Columns: columnLimits} // with 128 added
)

// Set is the kernels for one kind of processor.
type Set struct {
	Name   string
	code   *code     // nil for the plain twins
	limits [2]limits // by Side
}

// code holds the address of each kernel, which takes a pointer to its arguments in the first register of C.
type code struct{ quantise, matmul, multiply, softmax, gelu, tanhGELU, layerNorm uintptr }

// Plain runs on any processor.
var Plain = &Set{Name: "plain", limits: signed}

// Available lists the sets whose instructions this processor has, the fastest first.
func Available() []*Set { return append(native(), Plain) }

// Best returns the fastest set that agrees with Plain on a small input, unless HEARSAY_KERNELS names another.
var Best = sync.OnceValue(func() *Set {
	sets := Available()
	sets = sets[max(0, slices.IndexFunc(sets, func(s *Set) bool { return s.Name == os.Getenv("HEARSAY_KERNELS") })):]
	want := Plain.trial()
	return sets[slices.IndexFunc(sets, func(s *Set) bool { return s == Plain || slices.Equal(s.trial(), want) })]
})

// Scratch is room for one goroutine's calls of Quantise.
type Scratch [Depth * Lanes]float32

type quantiseArgs struct {
	from    *float32
	stride  int // in bytes, as are all strides in arguments
	to      *Group
	scratch *Scratch
	signs   *[Depth]float32
	limits  limits
}

// Quantise rounds Depth rows of Lanes numbers, which lie stride apart.
func (s *Set) Quantise(to *Group, side Side, from []float32, stride int, scratch *Scratch) {
	_ = from[(Depth-1)*stride+Lanes-1]
	if s.code == nil {
		plainQuantise(to, s.limits[side], from, stride, scratch)
		return
	}
	var args quantiseArgs // a literal would be copied, which stalls
	args.from, args.stride, args.to, args.scratch = &from[0], 4*stride, to, scratch
	args.signs, args.limits = &coefficient.Signs, s.limits[side]
	call(s.code.quantise, unsafe.Pointer(&args))
}

// Panels is where results go: lane j of row i in panel p is Data[p×PanelStride + i×RowStride + j].
type Panels struct {
	Data                   []float32
	RowStride, PanelStride int
}

type matmulArgs struct {
	rows, columns          *Group
	groups, panels         int
	out                    *float32
	rowStride, panelStride int
	bias                   *[Lanes]float32
	add                    int
	ahead                  uintptr // fetched into the cache meanwhile, in steps
	aheadStep              int
}

// GroupBytes is the size of a Group.
const GroupBytes = int(unsafe.Sizeof(Group{}))

// MatMul multiplies one panel of rows by panels of columns, each as many groups deep as rows is.
// It adds each row's bias, and with add set what out holds. It prefetches what follows rows in memory.
func (s *Set) MatMul(out Panels, rows, columns []Group, bias *[Lanes]float32, add bool) {
	panels := len(columns) / len(rows)
	_ = out.Data[(panels-1)*out.PanelStride+(Lanes-1)*out.RowStride+Lanes-1]
	if s.code == nil {
		plainMatMul(out, rows, columns, bias, add)
		return
	}
	const prefetches = 32 // for each group and panel
	args := matmulArgs{
		&rows[0], &columns[0], len(rows), panels, &out.Data[0], 4 * out.RowStride, 4 * out.PanelStride, bias, flag(add),
		uintptr(unsafe.Pointer(&rows[0])) + uintptr(len(rows)*GroupBytes), GroupBytes/prefetches/panels + 1,
	}
	call(s.code.matmul, unsafe.Pointer(&args))
}

// Matrix may have any strides, so that a transpose costs nothing.
type Matrix struct {
	Data                    []float32
	Rows, Columns           int
	RowStride, ColumnStride int
	// Where Near is positive, Multiply prefetches what lies Near and Far after this operand.
	Near, Far int
}

type multiplyArgs struct {
	a                       *float32
	rows, depth             int
	rowStride, columnStride int
	b                       *float32
	bStride, width          int
	out                     *float32
	outStride, add          int
	near, far               int
}

// Multiply sets out to a·b in fp32, or adds that to it. Their width is a multiple of Lanes.
func (s *Set) Multiply(out []float32, outStride int, a Matrix, b []float32, bStride, width int, add bool) {
	_ = a.Data[(a.Rows-1)*a.RowStride+(a.Columns-1)*a.ColumnStride]
	_, _ = b[(a.Columns-1)*bStride+width-1], out[(a.Rows-1)*outStride+width-1]
	if s.code == nil {
		plainMultiply(out, outStride, a, b, bStride, width, add)
		return
	}
	args := multiplyArgs{
		&a.Data[0], a.Rows, a.Columns, 4 * a.RowStride, 4 * a.ColumnStride, &b[0], 4 * bStride, width,
		&out[0], 4 * outStride, flag(add), 4 * a.Near, 4 * a.Far,
	}
	call(s.code.multiply, unsafe.Pointer(&args))
}

type softmaxArgs struct {
	x            *float32
	rows, stride int
	scale        float32 // to powers of two
}

// Softmax replaces each lane of a panel by the softmax of scale times its numbers.
func (s *Set) Softmax(x []float32, rows, stride int, scale float32) {
	const log2e = 1.44269504
	_ = x[(rows-1)*stride+Lanes-1]
	if s.code == nil {
		plainSoftmax(x, rows, stride, scale*log2e)
		return
	}
	call(s.code.softmax, unsafe.Pointer(&softmaxArgs{&x[0], rows, 4 * stride, scale * log2e}))
}

type geluArgs struct {
	x, out *float32
	count  int
}

// GELU applies the exact activation in place, or GPT's approximation by tanh, to a multiple of Lanes numbers.
func (s *Set) GELU(x []float32, byTanh bool) {
	switch args := (geluArgs{&x[0], &x[0], len(x)}); {
	case s.code == nil:
		plainGELU(x, byTanh)
	case byTanh:
		call(s.code.tanhGELU, unsafe.Pointer(&args))
	default:
		call(s.code.gelu, unsafe.Pointer(&args))
	}
}

type layerNormArgs struct {
	x, weight, bias *float32
	rows            int
	count, epsilon  float32
}

// LayerNorm normalises each lane of a panel in place. The panel has a row for each weight.
func (s *Set) LayerNorm(x, weight, bias []float32, epsilon float32) {
	rows := len(weight)
	_, _ = x[rows*Lanes-1], bias[rows-1]
	if s.code == nil {
		plainLayerNorm(x, weight, bias, epsilon)
		return
	}
	call(s.code.layerNorm, unsafe.Pointer(&layerNormArgs{&x[0], &weight[0], &bias[0], rows, float32(rows), epsilon}))
}

func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}

// trial runs every kernel once, at a width that reaches each of its loops.
func (s *Set) trial() []float32 {
	const panels, width = 3, 7 * Lanes
	x, out := make([]float32, 2*Depth*Lanes), make([]float32, 2*Lanes*width)
	for i := range x {
		x[i] = float32(i*i%257-128) / 64
	}
	var scratch Scratch
	groups := make([]Group, 1+panels)
	s.Quantise(&groups[0], Rows, x, Lanes, &scratch)
	s.Quantise(&groups[1], Columns, x[1:], Lanes+1, &scratch)
	groups[2], groups[3] = groups[1], groups[1]
	s.MatMul(Panels{out, width, Lanes}, groups[:1], groups[1:], (*[Lanes]float32)(x), false)
	rest := out[Lanes*width:]
	s.Multiply(rest, width, Matrix{x, 7, 3, 3, 1, 0, 0}, x, width, width, false)
	s.GELU(rest[:width], false)
	s.GELU(rest[width:2*width], true)
	s.Softmax(rest[2*width:], 5, Lanes, 0.5)
	s.LayerNorm(rest[3*width:], x[:5], x[5:], 1e-5)
	return out
}
