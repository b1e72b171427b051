package main

import (
	"math"

	"hearsay/internal/infer/kernel/coefficient"
)

// quantise works on one vector's lanes at a time. Its scratch holds a vector for each of a group's numbers.
func quantise(m *machine) {
	from, to, stride := m.arg("from"), m.arg("to"), m.arg("stride")
	m.repeat(m.across(), func() {
		neighbours := 16 // stores bound the speed, so there are as few passes as the registers allow
		if len(m.vectors) > neighbours {
			m.scope(func() { beginRotation(m, m.copyOf(from), stride, neighbours) })
		} else {
			m.scope(func() { beginRotation(m, m.copyOf(from), stride, 8) })
			m.scope(func() { continueRotation(m) })
			neighbours = 32
		}
		inverse := m.vector()
		m.scope(func() {
			scale := endRotation(m, neighbours)
			m.do(over, inverse, m.held(1), scale)
			m.do(times, scale, scale, m.floatArg("limits+limits_factor"))
			m.store(to.at(scalesAt), scale)
		})
		round(m, to, inverse)
		m.advance(from, m.bytes())
		m.advance(to, m.bytes())
	})
}

// butterflies is the Hadamard transform among vectors. It returns the registers that then hold them.
func butterflies(m *machine, v []vector) []vector {
	v, spare := append([]vector{}, v...), m.vector()
	for step := 1; step < len(v); step *= 2 {
		for i := range v {
			if i&step == 0 {
				m.do(add, spare, v[i], v[i+step])
				m.do(subtract, v[i+step], v[i], v[i+step])
				v[i], spare = spare, v[i]
			}
		}
	}
	return v
}

// rotate transforms count vectors of the scratch in place, which lie so many apart.
func rotate(m *machine, first address, count, apart int) []vector {
	v, at := m.many(count), func(i int) address { return first.base.at(first.offset + i*apart*m.bytes()) }
	for i := range v {
		m.load(v[i], at(i))
	}
	v = butterflies(m, v)
	for i := range v {
		m.store(at(i), v[i])
	}
	return v
}

// beginRotation applies the signs, and the transform's steps among so many neighbours.
func beginRotation(m *machine, from, stride scalar, neighbours int) {
	scratch, signs := m.arg("scratch"), m.arg("signs")
	m.repeat(depth/neighbours, func() {
		v, sign := m.many(neighbours), m.vector()
		for i := range v {
			m.load(v[i], from.at(0))
			m.advanceBy(from, stride)
			m.broadcast(sign, signs.at(4*i))
			m.do(times, v[i], v[i], sign)
		}
		for i, turned := range butterflies(m, v) {
			m.store(scratch.at(i*m.bytes()), turned)
		}
		m.advance(signs, neighbours*4)
		m.advance(scratch, neighbours*m.bytes())
	})
}

// continueRotation goes from eight neighbours to 32.
func continueRotation(m *machine) {
	scratch := m.arg("scratch")
	m.repeat(4, func() {
		m.repeat(8, func() {
			rotate(m, scratch.at(0), 4, 8)
			m.advance(scratch, m.bytes())
		})
		m.advance(scratch, 24*m.bytes())
	})
}

// endRotation takes the steps beyond so many neighbours, and returns the scale that keeps a lane within its limits.
// The squares are summed in one order, whatever the steps before.
func endRotation(m *machine, neighbours int) vector {
	const apart = 16
	scratch, squares, peaks, magnitude := m.arg("scratch"), m.zeros(4), m.zeros(2), m.constantBits(math.MaxInt32)
	m.repeat(apart, func() {
		for first := 0; first < neighbours; first += apart {
			m.scope(func() {
				for i, v := range rotate(m, scratch.at(first*m.bytes()), depth/neighbours, neighbours) {
					square := squares[i*neighbours/quads]
					m.fma(square, v, v, square)
					m.do(and, v, v, magnitude)
					m.do(larger, peaks[i%2], peaks[i%2], v)
				}
			})
		}
		m.advance(scratch, m.bytes())
	})
	length, peak := squares[0], peaks[0]
	m.do(add, length, length, squares[1])
	m.do(add, squares[2], squares[2], squares[3])
	m.do(larger, length, length, squares[2])
	m.squareRoot(length, length)
	m.do(over, length, length, m.floatArg("limits+limits_length"))
	m.do(larger, peak, peak, peaks[1])
	m.do(over, peak, peak, m.floatArg("limits+limits_peak"))
	m.do(larger, length, peak, length)
	m.do(larger, length, m.held(coefficient.SmallestScale), length)
	return length
}

// round packs each quad into a word. The rounder's own bits are taken out of the words at once, and
// are shifted out of the sums.
func round(m *machine, group scalar, inverse vector) {
	scratch, to, halves := m.arg("scratch"), m.copyOf(group), m.zeros(2)
	rounder, flip := m.held(coefficient.Rounder), m.floatArg("limits+limits_flip")
	bits := math.Float32bits(coefficient.Rounder)
	offsets := m.constantBits(0x80808080 - bits - bits<<8)
	m.repeat(quads, func() {
		v := m.many(4)
		for i := range v {
			m.load(v[i], scratch.at(i*quads*m.bytes()))
			m.fma(v[i], v[i], inverse, rounder)
			if m.unsigned {
				m.do(subtractBits, halves[i/2], halves[i/2], v[i])
			}
			if i == 0 {
				m.do(addBits, v[0], v[0], offsets)
			} else {
				m.shiftLeft(v[i], v[i], 8*i)
				m.do(addBits, v[0], v[0], v[i])
			}
		}
		m.do(xor, v[0], v[0], flip)
		m.store(to.at(0), v[0])
		m.advance(scratch, m.bytes())
		m.advance(to, rowBytes)
	})
	if m.unsigned {
		m.shiftLeft(halves[0], halves[0], 7)
		m.shiftLeft(halves[1], halves[1], 7)
		m.store(group.at(startsAt), m.starts(halves[0], halves[1]))
	}
}

// matmul takes as many panels at once as the registers allow. It advances its arguments as it goes.
func matmul(m *machine) {
	panels, ahead, step := m.arg("panels"), m.arg("ahead"), m.arg("aheadStep")
	prefetch := func() {
		m.prefetch(ahead.at(0))
		m.advanceBy(ahead, step)
	}
	for width := m.tileWidth; width > 0; width-- {
		m.consume(panels, width, func() {
			columns := []scalar{m.arg("columns")}
			for len(columns) < width {
				next := m.copyOf(columns[len(columns)-1])
				m.repeatArg("groups", func() { m.advance(next, groupSize) })
				columns = append(columns, next)
			}
			rows, biases := m.arg("rows"), m.arg("bias")
			m.repeatArg("groups", func() {
				out := m.arg("out")
				m.repeat(panel/m.tileRows, func() {
					tile(m, rows, columns, out, biases, prefetch)
					m.advance(rows, 4*m.tileRows)
				})
				m.set(biases, 0)
				m.advance(rows, groupSize-rowBytes)
				for _, column := range columns {
					m.advance(column, groupSize)
				}
			})
			m.setArgument("columns", columns[width-1])
			out := m.arg("out")
			for range width {
				m.advanceByArg(out, "panelStride")
			}
			m.setArgument("out", out)
		})
	}
}

// eachOfRow visits the vectors of one row of results in so many panels, and then moves on to the next row.
func eachOfRow(m *machine, out, stride scalar, panels int, visit func(j int, at address)) {
	for j := range panels * m.across() {
		visit(j, address{base: out, index: stride, scale: j / m.across(), offset: j % m.across() * m.bytes()})
	}
	m.advanceByArg(out, "rowStride")
}

// tile adds one group's products to a few rows of results, and leaves out at the row after them.
func tile(m *machine, rows scalar, columns []scalar, out, biases scalar, prefetch func()) {
	const unrolled = 8
	sums := m.grid(m.tileRows, len(columns)*m.across())
	inColumns := func(offset int) (all []address) {
		for j := range sums[0] {
			all = append(all, columns[j/m.across()].at(offset+j%m.across()*m.bytes()))
		}
		return all
	}
	advance := func(by int) {
		for _, r := range append([]scalar{rows}, columns...) {
			m.advance(r, by)
		}
	}
	for i, row := range sums {
		for j, start := range inColumns(startsAt) {
			switch {
			case !m.unsigned:
				m.fill(row[j], 0)
			case i == 0:
				m.load(row[j], start)
			default:
				m.move(row[j], sums[0][j])
			}
		}
	}
	m.repeat(quads/unrolled, func() {
		for quad := range unrolled {
			m.dot(sums, rows.at(quad*rowBytes), inColumns(quad*rowBytes))
			for i := quad; i < len(columns)*unrolled*m.tileRows/panel; i += unrolled {
				prefetch()
			}
		}
		advance(unrolled * rowBytes)
	})
	advance(-quads * rowBytes)
	addTile(m, sums, rows, inColumns(scalesAt), out, biases)
}

// addTile scales the sums. The first group's are added to the biases, and then biases is zero.
func addTile(m *machine, sums [][]vector, rows scalar, scales []address, out, biases scalar) {
	stride, columnScales := m.arg("panelStride"), m.many(len(scales))
	rowScale, bias, result := m.vector(), m.vector(), m.vector()
	for j, at := range scales {
		m.load(columnScales[j], at)
	}
	addTo := func(withBias, withOut bool) func() {
		return func() {
			for i, row := range sums {
				if m.broadcast(rowScale, rows.at(scalesAt+4*i)); withBias {
					m.broadcast(bias, biases.at(0))
					m.advance(biases, 4)
				}
				eachOfRow(m, out, stride, len(row)/m.across(), func(j int, at address) {
					m.sumToFloat(row[j])
					m.do(times, row[j], row[j], columnScales[j])
					if !withOut {
						m.move(result, bias)
					} else if m.load(result, at); withBias {
						m.do(add, result, result, bias)
					}
					m.fma(result, row[j], rowScale, result)
					m.store(at, result)
				})
			}
		}
	}
	m.branch(biases, func() { m.choose("add", addTo(true, true), addTo(true, false)) }, addTo(false, true))
}
