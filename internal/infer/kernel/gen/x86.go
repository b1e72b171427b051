package main

import (
	"fmt"
	"slices"
)

// x86 writes AVX2 for 8 lanes, and AVX-512 with VNNI for 16. DI points to the arguments.
type x86 struct {
	*machine
	wide      bool
	constants []uint32
}

func newX86(name string, lanes int) *machine {
	m := &machine{
		name: name, lanes: lanes, unsigned: true, tileRows: 4, tileWidth: 1, strips: []int{1},
		scalars: []scalar{"AX", "BX", "CX", "DX", "SI", "R8", "R9", "R10", "R11", "R12", "R13", "R14", "R15"},
	}
	x := &x86{machine: m, wide: lanes == panel}
	if x.wide {
		m.tileRows, m.tileWidth, m.strips = 8, 3, []int{4, 3, 2, 1}
	}
	for number := range 2 * lanes {
		m.vectors = append(m.vectors, vector{number: number})
	}
	m.instructions = x
	return m
}

func (x *x86) spell(v vector) string {
	switch {
	case v.memory != "":
		return v.memory
	case x.wide:
		return fmt.Sprint("Z", v.number)
	}
	return fmt.Sprint("Y", v.number)
}

func (x *x86) place(a address) string {
	switch {
	case a.field != "":
		return fmt.Sprintf("%s_%s(DI)", x.args, a.field)
	case a.scale > 0:
		return fmt.Sprintf("%d(%s)(%s*%d)", a.offset, a.base, a.index, a.scale)
	}
	return fmt.Sprintf("%d(%s)", a.offset, a.base)
}

func (x *x86) three(name string, to, a, b vector) {
	x.emit("%s %s, %s, %s", name, x.spell(b), x.spell(a), x.spell(to))
}

func (x *x86) argument(to scalar, field string) { x.emit("MOVQ %s_%s(DI), %s", x.args, field, to) }
func (x *x86) set(to scalar, value int)         { x.emit("MOVQ $%d, %s", value, to) }
func (x *x86) copy(to, from scalar)             { x.emit("MOVQ %s, %s", from, to) }
func (x *x86) advance(r scalar, by int)         { x.emit("ADDQ $%d, %s", by, r) }
func (x *x86) advanceBy(r, by scalar)           { x.emit("ADDQ %s, %s", by, r) }
func (x *x86) countDown(r scalar, label string) { x.emit("DECQ %s\n\tJNZ %s", r, label) }
func (x *x86) jump(label string)                { x.emit("JMP %s", label) }
func (x *x86) prefetch(from address)            { x.emit("PREFETCHT1 %s", x.place(from)) }
func (x *x86) leave()                           { x.emit("VZEROUPPER\n\tRET") }
func (x *x86) load(to vector, from address)     { x.emit("VMOVUPS %s, %s", x.place(from), x.spell(to)) }
func (x *x86) store(to address, from vector)    { x.emit("VMOVUPS %s, %s", x.spell(from), x.place(to)) }
func (x *x86) move(to, from vector)             { x.emit("VMOVAPS %s, %s", x.spell(from), x.spell(to)) }
func (x *x86) squareRoot(to, from vector)       { x.emit("VSQRTPS %s, %s", x.spell(from), x.spell(to)) }

func (x *x86) setArgument(field string, from scalar) {
	x.emit("MOVQ %s, %s_%s(DI)", from, x.args, field)
}

func (x *x86) jumpIfBelow(r scalar, value int, label string) {
	x.emit("CMPQ %s, $%d\n\tJLT %s", r, value, label)
}

func (x *x86) broadcast(to vector, from address) {
	x.emit("VBROADCASTSS %s, %s", x.place(from), x.spell(to))
}

func (x *x86) shiftLeft(to, from vector, bits int) {
	x.emit("VPSLLD $%d, %s, %s", bits, x.spell(from), x.spell(to))
}

// stored returns the place of eight copies of a constant.
func (x *x86) stored(bits uint32) string {
	if !slices.Contains(x.constants, bits) {
		x.constants = append(x.constants, bits)
	}
	return fmt.Sprintf("constants<>+%d(SB)", 32*slices.Index(x.constants, bits))
}

func (x *x86) finish() {
	x.line("")
	for i, bits := range x.constants {
		for part := range 4 {
			x.line("DATA constants<>+%d(SB)/8, $0x%08x%08[2]x", 32*i+8*part, bits)
		}
	}
	x.line("GLOBL constants<>(SB), RODATA|NOPTR, $%d", 32*len(x.constants))
}

func (x *x86) fill(to vector, bits uint32) {
	if bits == 0 {
		x.do(xor, to, to, to)
	} else {
		x.emit("VBROADCASTSS %s, %s", x.stored(bits), x.spell(to))
	}
}

func (x *x86) constantBits(bits uint32) vector {
	if !x.wide { // sixteen registers are too few
		return vector{number: -1, memory: x.stored(bits)}
	}
	v := x.vector()
	x.fill(v, bits)
	return v
}

func (x *x86) do(op operation, to, a, b vector) {
	name := [...]string{"VADDPS", "VSUBPS", "VMULPS", "VDIVPS", "VMAXPS", "VPADDD", "VPSUBD", "VPAND", "VPOR", "VPXOR"}[op]
	if x.wide && op >= and {
		name += "D"
	}
	x.three(name, to, a, b)
}

func (x *x86) fma(to, a, b, c vector) {
	switch to {
	case c:
		x.three("VFMADD231PS", to, a, b)
	case a:
		x.three("VFMADD213PS", to, b, c)
	default:
		panic("the result must replace the first factor or the addend")
	}
}

func (x *x86) starts(low, high vector) vector {
	if x.wide {
		x.do(addBits, low, low, high)
		return low
	}
	x.do(and, low, low, x.constantBits(0xffff))
	x.shiftLeft(high, high, 16)
	x.do(or, low, low, high)
	return low
}

// dot keeps two 16-bit sums in each lane under AVX2, which takes two instructions for 32 products and not three.
func (x *x86) dot(sums [][]vector, rows address, columns []address) {
	x.scope(func() {
		loaded, quad := x.many(len(columns)), x.vector()
		for j, column := range columns {
			x.load(loaded[j], column)
		}
		for i, row := range sums {
			x.broadcast(quad, rows.base.at(rows.offset+4*i))
			x.scope(func() { x.addProducts(row, quad, loaded) })
		}
	})
}

func (x *x86) addProducts(sums []vector, quad vector, columns []vector) {
	if x.wide {
		for j, sum := range sums {
			x.three("VPDPBUSD", sum, quad, columns[j])
		}
		return
	}
	// Zen 3 fills its pipes better when multiplications and additions come in pairs than when they alternate.
	products := x.many(len(sums))
	for j, product := range products {
		x.three("VPMADDUBSW", product, quad, columns[j])
	}
	for j, sum := range sums {
		x.three("VPADDW", sum, sum, products[j])
	}
}

func (x *x86) sumToFloat(sum vector) {
	if !x.wide {
		x.three("VPMADDWD", sum, sum, x.constantBits(0x00010001))
	}
	x.emit("VCVTDQ2PS %s, %[1]s", x.spell(sum))
}
