package main

import (
	"math"

	"hearsay/internal/infer/kernel/coefficient"
)

// multiplyRows by one panel fills twelve of AVX2's sixteen registers.
const multiplyRows = 6

// multiply goes through strips of columns, and in each through tiles of rows. It advances its arguments as it goes.
func multiply(m *machine) {
	width := m.arg("width")
	for _, panels := range m.strips {
		m.consume(width, panels*panel, func() {
			left, a, out := m.arg("rows"), m.arg("a"), m.arg("out")
			for rows := multiplyRows; rows > 0; rows-- {
				m.consume(left, rows, func() { multiplyTile(m, m.grid(rows, panels*m.across()), a, out) })
			}
			for _, field := range []string{"b", "out"} {
				m.argument(a, field)
				m.advance(a, panels*rowBytes)
				m.setArgument(field, a)
			}
		})
	}
}

// multiplyTile leaves a and out at the row after its own.
func multiplyTile(m *machine, sums [][]vector, a, out scalar) {
	eachSum := func(at scalar, visit func(vector, address)) {
		stride := m.arg("outStride")
		for _, row := range sums {
			for j, sum := range row {
				visit(sum, at.at(j*m.bytes()))
			}
			m.advanceBy(at, stride)
		}
	}
	m.choose("add", func() { eachSum(m.copyOf(out), m.load) }, func() {
		for _, row := range sums {
			for _, sum := range row {
				m.fill(sum, 0)
			}
		}
	})
	m.scope(func() {
		b, bStride, rowStride, columnStride := m.arg("b"), m.arg("bStride"), m.arg("rowStride"), m.arg("columnStride")
		var triples []scalar // an address reaches three rows
		for i := range sums {
			if i%3 == 0 {
				triples = append(triples, m.copyOf(a))
			}
			m.advanceBy(a, rowStride)
		}
		step := func() {
			loaded, factor := m.many(len(sums[0])), m.vector()
			for j, v := range loaded {
				m.load(v, b.at(j*m.bytes()))
			}
			for i, row := range sums {
				m.broadcast(factor, address{base: triples[i/3], index: rowStride, scale: i % 3})
				for j, sum := range row {
					m.fma(sum, factor, loaded[j], sum)
				}
			}
			m.advanceBy(b, bStride)
			for _, triple := range triples {
				m.advanceBy(triple, columnStride)
			}
		}
		m.choose("near", func() {
			near, far := m.arg("near"), m.arg("far")
			m.repeatArg("depth", func() {
				m.prefetch(address{base: triples[0], index: near, scale: 1})
				m.prefetch(address{base: triples[0], index: far, scale: 1})
				step()
			})
		}, func() { m.repeatArg("depth", step) })
	})
	eachSum(out, func(sum vector, at address) { m.store(at, sum) })
}

// polynomial prepares Horner's rule, for several vectors side by side.
func polynomial(m *machine, coefficients []float32) func(to, x []vector) {
	var constants []vector
	for _, c := range coefficients[1:] {
		constants = append(constants, m.constant(c))
	}
	highest := m.held(coefficients[0])
	return func(to, x []vector) {
		for i := range x {
			m.move(to[i], highest)
		}
		for _, c := range constants {
			for i := range x {
				m.fma(to[i], to[i], x[i], c)
			}
		}
	}
}

// eachRow loads the rows of a panel in turn, and with keep set stores them again after visit.
func eachRow(m *machine, stride scalar, keep bool, visit func(row []vector)) {
	m.scope(func() {
		x := m.arg("x")
		m.repeatArg("rows", func() {
			row := m.many(m.across())
			for j, v := range row {
				m.load(v, x.at(j*m.bytes()))
			}
			visit(row)
			for j := 0; keep && j < len(row); j++ {
				m.store(x.at(j*m.bytes()), row[j])
			}
			m.advanceBy(x, stride)
		})
	})
}

// each applies an operation to vectors side by side. A single b serves all.
func (m *machine) each(op operation, to, a []vector, b ...vector) {
	for j := range to {
		m.do(op, to[j], a[j], b[j%len(b)])
	}
}

func (m *machine) invert(all []vector) {
	m.scope(func() {
		one := m.held(1)
		for _, v := range all {
			m.do(over, v, one, v)
		}
	})
}

func softmax(m *machine) {
	stride, peaks, sums := m.arg("stride"), m.many(m.across()), m.zeros(m.across())
	for _, peak := range peaks {
		m.fill(peak, math.Float32bits(float32(math.Inf(-1))))
	}
	eachRow(m, stride, false, func(row []vector) { m.each(larger, peaks, peaks, row...) })
	m.scope(func() {
		scale, lowest, exp2 := m.floatArg("scale"), m.held(coefficient.LowestPower), polynomial(m, coefficient.Exp2)
		rounder, vanishing := m.constant(coefficient.Rounder+127), m.constant(-1.0/(1<<-coefficient.LowestPower))
		eachRow(m, stride, true, func(row []vector) {
			wholes, fractions := m.many(len(row)), m.many(len(row))
			m.each(subtract, row, row, peaks...)
			m.each(times, row, row, scale)
			for _, v := range row {
				m.do(larger, v, lowest, v)
			}
			m.each(add, wholes, row, rounder)
			m.each(subtract, fractions, wholes, rounder)
			m.each(subtract, fractions, row, fractions...)
			exp2(row, fractions)
			for j, v := range row {
				m.shiftLeft(wholes[j], wholes[j], 23)
				m.fma(v, v, wholes[j], vanishing)
			}
			m.each(add, sums, sums, row...)
		})
	})
	m.invert(sums)
	eachRow(m, stride, true, func(row []vector) { m.each(times, row, row, sums...) })
}

func gelu(m *machine, coefficients []float32) {
	x, out, count := m.arg("x"), m.arg("out"), m.arg("count")
	zero, magnitude, tail := m.held(0), m.constantBits(math.MaxInt32), polynomial(m, coefficients)
	for _, vectors := range []int{max(4, 2*m.across()), m.across()} {
		m.consume(count, vectors*m.lanes, func() {
			sizes, p := m.many(vectors), m.many(vectors)
			for j, v := range sizes {
				m.load(v, x.at(j*m.bytes()))
			}
			m.each(and, sizes, sizes, magnitude)
			tail(p, sizes)
			for range 4 {
				m.each(times, p, p, p...)
			}
			m.each(over, p, sizes, p...)
			for j, v := range sizes {
				m.load(v, x.at(j*m.bytes()))
				m.do(larger, v, zero, v)
				m.do(subtract, v, v, p[j])
				m.store(out.at(j*m.bytes()), v)
			}
			m.advance(x, vectors*m.bytes())
			m.advance(out, vectors*m.bytes())
		})
	}
}

// sumRows keeps the sums of the even and the odd rows apart until the end, so that neither waits for the other.
func sumRows(m *machine, stride scalar, gather func(sums, row []vector)) []vector {
	sums := m.zeros(m.across())
	m.scope(func() {
		others := m.zeros(m.across())
		eachRow(m, stride, false, func(row []vector) {
			gather(sums, row)
			for j, spare := range row {
				m.move(spare, sums[j])
				m.move(sums[j], others[j])
				m.move(others[j], spare)
			}
		})
		m.each(add, sums, sums, others...)
	})
	return sums
}

func layerNorm(m *machine) {
	stride, count := m.scalar(), m.floatArg("count")
	m.set(stride, rowBytes)
	means := sumRows(m, stride, func(sums, row []vector) { m.each(add, sums, sums, row...) })
	m.each(over, means, means, count)
	scales := sumRows(m, stride, func(sums, row []vector) {
		m.each(subtract, row, row, means...)
		for j, v := range row {
			m.fma(sums[j], v, v, sums[j])
		}
	})
	m.each(over, scales, scales, count)
	m.each(add, scales, scales, m.floatArg("epsilon"))
	for _, v := range scales {
		m.squareRoot(v, v)
	}
	m.invert(scales)
	weights, biases := m.arg("weight"), m.arg("bias")
	eachRow(m, stride, true, func(row []vector) {
		weight, bias := m.vector(), m.vector()
		m.broadcast(weight, weights.at(0))
		m.broadcast(bias, biases.at(0))
		m.advance(weights, 4)
		m.advance(biases, 4)
		m.each(subtract, row, row, means...)
		m.each(times, row, row, scales...)
		for _, v := range row {
			m.fma(v, v, weight, bias)
		}
	})
}
