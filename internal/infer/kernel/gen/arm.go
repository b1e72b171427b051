package main

import (
	"fmt"
	"math/bits"
)

// arm writes NEON with the dot-product extension. R0 points to the arguments, and R16 and V31 are
// temporaries. Go's assembler lacks most vector arithmetic, so that is encoded here.
type arm struct{ *machine }

var spare = vector{number: 31}

func newARM() *machine {
	m := &machine{name: "neon", lanes: 4, tileRows: 4, tileWidth: 1, strips: []int{1}}
	for number := 1; number < 16; number++ {
		m.scalars = append(m.scalars, scalar(fmt.Sprint("R", number)))
	}
	for number := range spare.number {
		m.vectors = append(m.vectors, vector{number: number})
	}
	m.instructions = arm{m}
	return m
}

// encoding is an instruction on four 32-bit lanes, with its registers left out.
type encoding struct {
	name string
	word uint32
}

func (a arm) word(e encoding, to vector, from ...vector) {
	word, spelled := e.word|uint32(to.number), fmt.Sprint(e.name, " v", to.number)
	for i, v := range from {
		word, spelled = word|uint32(v.number)<<[]int{5, 16}[i], fmt.Sprint(spelled, ", v", v.number)
	}
	a.emit("WORD $0x%08x // %s", word, spelled)
}

// register returns one that holds an address.
func (a arm) register(at address) scalar {
	const temporary = "R16"
	if at.field != "" {
		a.emit("ADD $(%s_%s), R0, %s", a.args, at.field, temporary)
		return temporary
	}
	if at.scale > 0 {
		a.emit("ADD %s<<%d, %s, %s", at.index, bits.TrailingZeros(uint(at.scale)), at.base, temporary)
		at.base = temporary
	}
	if at.offset != 0 {
		a.emit("ADD $%d, %s, %s", at.offset, at.base, temporary)
		return temporary
	}
	return at.base
}

func (a arm) place(at address) string {
	return fmt.Sprintf("%d(%s)", at.offset, a.register(address{base: at.base, index: at.index, scale: at.scale}))
}

func (a arm) argument(to scalar, field string) { a.emit("MOVD %s_%s(R0), %s", a.args, field, to) }
func (a arm) setArgument(field string, from scalar) {
	a.emit("MOVD %s, %s_%s(R0)", from, a.args, field)
}
func (a arm) set(to scalar, value int)         { a.emit("MOVD $%d, %s", value, to) }
func (a arm) copy(to, from scalar)             { a.emit("MOVD %s, %s", from, to) }
func (a arm) advance(r scalar, by int)         { a.emit("ADD $%d, %s", by, r) }
func (a arm) advanceBy(r, by scalar)           { a.emit("ADD %s, %s", by, r) }
func (a arm) countDown(r scalar, label string) { a.emit("SUB $1, %s\n\tCBNZ %[1]s, %s", r, label) }
func (a arm) jump(label string)                { a.emit("JMP %s", label) }
func (a arm) prefetch(from address)            { a.emit("PRFM (%s), PLDL2KEEP", a.register(from)) }
func (a arm) leave()                           { a.emit("RET") }
func (a arm) finish()                          {}
func (a arm) load(to vector, from address)     { a.emit("FMOVQ %s, F%d", a.place(from), to.number) }
func (a arm) store(to address, from vector)    { a.emit("FMOVQ F%d, %s", from.number, a.place(to)) }
func (a arm) move(to, from vector)             { a.emit("VMOV V%d.B16, V%d.B16", from.number, to.number) }
func (a arm) squareRoot(to, from vector)       { a.word(encoding{"fsqrt", 0x6ea1f800}, to, from) }
func (a arm) sumToFloat(sum vector)            { a.word(encoding{"scvtf", 0x4e21d800}, sum, sum) }
func (a arm) starts(vector, vector) vector     { panic("both operands are signed") }

func (a arm) jumpIfBelow(r scalar, value int, label string) {
	a.emit("CMP $%d, %s\n\tBLT %s", value, r, label)
}

func (a arm) broadcast(to vector, from address) {
	a.emit("VLD1R (%s), [V%d.S4]", a.register(from), to.number)
}

func (a arm) shiftLeft(to, from vector, bits int) {
	a.emit("VSHL $%d, V%d.S4, V%d.S4", bits, from.number, to.number)
}

func (a arm) fill(to vector, bits uint32) {
	if bits == 0 {
		a.emit("VMOVI $0, V%d.B16", to.number)
	} else {
		a.emit("MOVD $0x%x, R16\n\tVDUP R16, V%d.S4", bits, to.number)
	}
}

func (a arm) constantBits(bits uint32) vector {
	v := a.vector()
	a.fill(v, bits)
	return v
}

func (a arm) do(op operation, to, x, y vector) {
	a.word([...]encoding{
		{"fadd", 0x4e20d400}, {"fsub", 0x4ea0d400}, {"fmul", 0x6e20dc00}, {"fdiv", 0x6e20fc00}, {"fmax", 0x4e20f400},
		{"add", 0x4ea08400}, {"sub", 0x6ea08400}, {"and", 0x4e201c00}, {"orr", 0x4ea01c00}, {"eor", 0x6e201c00},
	}[op], to, x, y)
}

func (a arm) fma(to, x, y, addend vector) {
	fmla := encoding{"fmla", 0x4e20cc00}
	if to == addend {
		a.word(fmla, to, x, y)
		return
	}
	a.move(spare, addend)
	a.word(fmla, spare, x, y)
	a.move(to, spare)
}

func (a arm) dot(sums [][]vector, rows address, columns []address) {
	a.scope(func() {
		loaded, quads := a.many(len(columns)), a.vector()
		a.load(quads, rows)
		for j, column := range columns {
			a.load(loaded[j], column)
		}
		for i, row := range sums {
			sdot := encoding{fmt.Sprintf("sdot[%d]", i), 0x4f80e000 | uint32(i&1)<<21 | uint32(i>>1)<<11}
			for j, sum := range row {
				a.word(sdot, sum, loaded[j], quads)
			}
		}
	})
}
