package main

import (
	"fmt"
	"math"
	"strings"
)

// The shape of the data, as package kernel has it.
const (
	panel     = 16
	rowBytes  = 4 * panel
	depth     = 128
	quads     = depth / 4
	scalesAt  = quads * rowBytes
	startsAt  = scalesAt + rowBytes
	groupSize = startsAt + rowBytes
)

// scalar is a general register.
type scalar string

// vector is a vector register, or for a constant under AVX2 its place in memory, which only a last operand may be.
type vector struct {
	number int
	memory string
}

// address is base + index×scale + offset.
type address struct {
	base, index   scalar
	scale, offset int
	field         string // of the arguments, instead
}

func (r scalar) at(offset int) address { return address{base: r, offset: offset} }

// operation takes two vectors: of floats, or from addBits on of 32-bit integers.
type operation int

const (
	add operation = iota
	subtract
	times
	over
	larger // NaN where the second operand is
	addBits
	subtractBits
	and
	or
	xor
)

// instructions is what a processor must be able to do. Destinations come first.
type instructions interface {
	argument(to scalar, field string)
	setArgument(field string, from scalar)
	set(to scalar, value int)
	copy(to, from scalar)
	advance(r scalar, by int)
	advanceBy(r, by scalar)
	countDown(r scalar, label string) // subtracts one, and jumps unless that gives zero
	jumpIfBelow(r scalar, value int, label string)
	jump(label string)
	prefetch(from address)
	leave()
	finish()

	load(to vector, from address)
	broadcast(to vector, from address)
	store(to address, from vector)
	move(to, from vector)
	fill(to vector, bits uint32)
	constantBits(bits uint32) vector
	do(op operation, to, a, b vector)
	fma(to, a, b, c vector) // a×b + c
	squareRoot(to, from vector)
	shiftLeft(to, from vector, bits int)

	// starts returns what the sums of a column start from, given -128 times the sum of each of its halves.
	starts(low, high vector) vector
	// dot adds the products of one quad: sums[i][j] gains the lane rows[i] times the vector columns[j].
	dot(sums [][]vector, rows address, columns []address)
	// sumToFloat converts what dot has summed.
	sumToFloat(sum vector)
}

// machine writes one file, and hands out its registers.
type machine struct {
	instructions
	name      string
	lanes     int
	unsigned  bool  // the rows of a matmul have an offset, which Group.starts cancels
	tileRows  int   // of a matmul's sums in registers
	tileWidth int   // the same in panels
	strips    []int // the widths at which multiply works, in panels

	text    strings.Builder
	args    string
	labels  int
	scalars []scalar // free
	vectors []vector // free
}

func (m *machine) line(format string, a ...any) { fmt.Fprintf(&m.text, format+"\n", a...) }
func (m *machine) emit(format string, a ...any) { m.line("\t"+format, a...) }

// scope frees the registers that body took.
func (m *machine) scope(body func()) {
	scalars, vectors := m.scalars, m.vectors
	body()
	m.scalars, m.vectors = scalars, vectors
}

func (m *machine) scalar() (r scalar) {
	r, m.scalars = m.scalars[0], m.scalars[1:]
	return r
}

func (m *machine) vector() vector { return m.many(1)[0] }

func (m *machine) many(count int) (taken []vector) {
	taken, m.vectors = m.vectors[:count:count], m.vectors[count:]
	return taken
}

func (m *machine) grid(rows, columns int) (taken [][]vector) {
	for range rows {
		taken = append(taken, m.many(columns))
	}
	return taken
}

// across is how many vectors make a row of a panel.
func (m *machine) across() int { return panel / m.lanes }

// bytes is the size of a vector.
func (m *machine) bytes() int { return 4 * m.lanes }

func (m *machine) arg(field string) scalar {
	r := m.scalar()
	m.argument(r, field)
	return r
}

// floatArg returns a 32-bit argument in every lane.
func (m *machine) floatArg(field string) vector {
	v := m.vector()
	m.broadcast(v, address{field: field})
	return v
}

func (m *machine) copyOf(from scalar) scalar {
	r := m.scalar()
	m.copy(r, from)
	return r
}

func (m *machine) constant(x float32) vector { return m.constantBits(math.Float32bits(x)) }

// held is a constant in a register.
func (m *machine) held(x float32) vector {
	v := m.vector()
	m.fill(v, math.Float32bits(x))
	return v
}

func (m *machine) zeros(count int) []vector {
	taken := m.many(count)
	for _, v := range taken {
		m.fill(v, 0)
	}
	return taken
}

func (m *machine) label() string {
	m.labels++
	return fmt.Sprint("l", m.labels)
}

// loop runs body as often as count says, which must be once or more, and uses count up.
func (m *machine) loop(count scalar, body func()) {
	again := m.label()
	m.line("%s:", again)
	m.scope(body)
	m.countDown(count, again)
}

func (m *machine) repeat(times int, body func()) {
	m.scope(func() {
		count := m.scalar()
		m.set(count, times)
		m.loop(count, body)
	})
}

func (m *machine) repeatArg(field string, body func()) {
	m.scope(func() { m.loop(m.arg(field), body) })
}

// consume runs body and takes step from left, for as long as that much is left.
func (m *machine) consume(left scalar, step int, body func()) {
	again, done := m.label(), m.label()
	m.line("%s:", again)
	m.jumpIfBelow(left, step, done)
	m.scope(body)
	m.advance(left, -step)
	m.jump(again)
	m.line("%s:", done)
}

// choose runs one of the two by whether an argument is positive.
func (m *machine) choose(field string, set, unset func()) {
	var value scalar
	m.scope(func() { value = m.arg(field) })
	m.branch(value, set, unset)
}

func (m *machine) branch(value scalar, set, unset func()) {
	otherwise, done := m.label(), m.label()
	m.jumpIfBelow(value, 1, otherwise)
	m.scope(set)
	m.jump(done)
	m.line("%s:", otherwise)
	m.scope(unset)
	m.line("%s:", done)
}

func (m *machine) advanceByArg(r scalar, field string) {
	m.scope(func() { m.advanceBy(r, m.arg(field)) })
}
