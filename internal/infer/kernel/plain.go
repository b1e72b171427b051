package kernel

import (
	"math"

	"hearsay/internal/infer/kernel/coefficient"
)

// The twins round exactly as the assembly does. A conversion to float32 keeps the compiler from fusing two steps.

func fma(a, b, c float32) float32 { return float32(float64(a)*float64(b) + float64(c)) }
func sqrt(x float32) float32      { return float32(math.Sqrt(float64(x))) }
func abs(x float32) float32       { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

func polynomial(coefficients []float32, x float32) float32 {
	sum := coefficients[0]
	for _, c := range coefficients[1:] {
		sum = fma(sum, x, c)
	}
	return sum
}

func plainQuantise(to *Group, l limits, from []float32, stride int, scratch *Scratch) {
	const quads = Depth / 4
	x := (*[Depth]float32)(scratch[:])
	for lane := range Lanes {
		for i := range x {
			x[i] = float32(from[i*stride+lane] * coefficient.Signs[i])
		}
		for step := 1; step < Depth; step *= 2 {
			for first := 0; first < Depth; first += 2 * step {
				for i := first; i < first+step; i++ {
					x[i], x[i+step] = x[i]+x[i+step], x[i]-x[i+step]
				}
			}
		}
		var squares [4]float32
		var peak float32
		for first := range 16 {
			for i := first; i < Depth; i += 16 {
				squares[i/quads], peak = fma(x[i], x[i], squares[i/quads]), max(peak, abs(x[i]))
			}
		}
		length := sqrt(max(squares[0]+squares[1], squares[2]+squares[3]))
		scale := max(coefficient.SmallestScale, peak/l.peak, length/l.length)
		to.scales[lane] = scale * l.factor
		inverse := 1 / scale
		for i, value := range x {
			to.values[i%quads][lane][i/quads] = int8(math.Float32bits(fma(value, inverse, coefficient.Rounder)))
		}
	}
}

func plainMatMul(out Panels, rows, columns []Group, bias *[Lanes]float32, add bool) {
	for panel := range len(columns) / len(rows) {
		to := func(i int) *[Lanes]float32 {
			return (*[Lanes]float32)(out.Data[panel*out.PanelStride+i*out.RowStride:])
		}
		for i := range Lanes {
			if !add {
				clear(to(i)[:])
			}
			for j := range Lanes {
				to(i)[j] += bias[i]
			}
		}
		for g := range rows {
			a, b := &rows[g], &columns[panel*len(rows)+g]
			sums := dotProducts(a, b)
			for i := range Lanes {
				row := to(i)
				for j := range row {
					row[j] = fma(float32(float32(sums[i][j])*b.scales[j]), a.scales[i], row[j])
				}
			}
		}
	}
}

// dotProducts holds four columns in each integer, and so makes four
// products with one multiplication. The limits keep a sum over half a group within 16 bits.
func dotProducts(a, b *Group) (sums [Lanes][Lanes]int32) {
	const half = Depth / 2
	for first := 0; first < 4; first += 2 {
		var columns [half][Lanes / 4]int64
		for k := range columns {
			for j, quad := range &b.values[k/2] {
				columns[k][j/4] += int64(quad[first+k%2]) << (16 * (j % 4))
			}
		}
		for i := range sums {
			var s0, s1, s2, s3 int64
			for k := range columns {
				value, c := int64(a.values[k/2][i][first+k&1]), &columns[k]
				s0, s1, s2, s3 = s0+value*c[0], s1+value*c[1], s2+value*c[2], s3+value*c[3]
			}
			for j, four := range [...]int64{s0, s1, s2, s3} {
				for part := range 4 {
					sums[i][4*j+part] += int32(int16(four))
					four = (four - int64(int16(four))) >> 16
				}
			}
		}
	}
	return sums
}

func plainMultiply(out []float32, outStride int, a Matrix, b []float32, bStride, width int, add bool) {
	for i := range a.Rows {
		row := out[i*outStride:][:width]
		if !add {
			clear(row)
		}
		for k := range a.Columns {
			factor := a.Data[i*a.RowStride+k*a.ColumnStride]
			for j, value := range b[k*bStride:][:width] {
				row[j] = fma(factor, value, row[j])
			}
		}
	}
}

func plainSoftmax(x []float32, rows, stride int, scale float32) {
	const rounder, lowest = coefficient.Rounder + 127, 1.0 / (1 << -coefficient.LowestPower)
	for lane := range Lanes {
		end, peak, sum := lane+rows*stride, x[lane], float32(0)
		for i := lane; i < end; i += stride {
			peak = max(peak, x[i])
		}
		for i := lane; i < end; i += stride {
			power := max(coefficient.LowestPower, float32((x[i]-peak)*scale))
			whole := power + rounder
			fraction := power - (whole - rounder)
			x[i] = fma(polynomial(coefficient.Exp2, fraction), math.Float32frombits(math.Float32bits(whole)<<23), -lowest)
			sum += x[i]
		}
		for i := lane; i < end; i += stride {
			x[i] *= 1 / sum
		}
	}
}

func plainGELU(x []float32, byTanh bool) {
	coefficients := coefficient.GELU
	if byTanh {
		coefficients = coefficient.TanhGELU
	}
	for i, value := range x {
		p := polynomial(coefficients, abs(value))
		for range 4 {
			p *= p
		}
		x[i] = max(value, 0) - abs(value)/p
	}
}

func plainLayerNorm(x, weight, bias []float32, epsilon float32) {
	for lane := range Lanes {
		var sums, squares [2]float32
		for i := range weight {
			sums[i%2] += x[i*Lanes+lane]
		}
		mean := (sums[0] + sums[1]) / float32(len(weight))
		for i := range weight {
			squares[i%2] = fma(x[i*Lanes+lane]-mean, x[i*Lanes+lane]-mean, squares[i%2])
		}
		inverse := 1 / sqrt((squares[0]+squares[1])/float32(len(weight))+epsilon)
		for i := range weight {
			x[i*Lanes+lane] = fma(float32((x[i*Lanes+lane]-mean)*inverse), weight[i], bias[i])
		}
	}
}
