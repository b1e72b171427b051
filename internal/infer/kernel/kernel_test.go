package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func noise(random *rand.Rand, count int, spread float64) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(spread * random.NormFloat64())
	}
	return values
}

// twins gives every set the same random numbers, and wants the same results, bit for bit.
func twins(t *testing.T, run func(s *Set, random *rand.Rand) []float32) {
	t.Helper()
	for seed := range uint64(30) {
		want := run(Plain, rand.New(rand.NewPCG(seed, 1)))
		for _, s := range native() {
			for i, got := range run(s, rand.New(rand.NewPCG(seed, 1))) {
				if got != want[i] {
					t.Fatalf("%s, seed %d: number %d is %v, and %v in plain Go", s.Name, seed, i, got, want[i])
				}
			}
		}
	}
}

func quantised(s *Set, side Side, x []float32) []Group {
	groups := make([]Group, len(x)/Depth/Lanes)
	for g := range groups {
		s.Quantise(&groups[g], side, x[g*Depth*Lanes:], Lanes, new(Scratch))
	}
	return groups
}

func product(s *Set, a, b []float32) []float32 {
	out := make([]float32, len(b)/len(a)*Lanes*Lanes)
	rows, columns := quantised(s, Rows, a), quantised(s, Columns, b)
	s.MatMul(Panels{out, Lanes, Lanes * Lanes}, rows, columns, new([Lanes]float32), false)
	return out
}

func TestTheFastestSetPassesItsTrial(t *testing.T) {
	t.Setenv("HEARSAY_KERNELS", "")
	if t.Log("kernels:", Best().Name); Best() != Available()[0] {
		t.Errorf("%s was refused", Available()[0].Name)
	}
}

func TestMatMulHasTwins(t *testing.T) {
	twins(t, func(s *Set, random *rand.Rand) []float32 {
		size, panels := (1+random.IntN(3))*Depth*Lanes, 1+random.IntN(8)
		a, b := noise(random, size, 0.1), noise(random, panels*size, 2)
		for range 20 {
			b[random.IntN(len(b))] *= 100
		}
		out := Panels{noise(random, 2*panels*Lanes*Lanes, 1), Lanes + 1, 2 * Lanes * Lanes}
		if random.IntN(2) == 0 {
			out.RowStride, out.PanelStride = panels*Lanes+3, Lanes
		}
		bias := (*[Lanes]float32)(noise(random, Lanes, 1))
		s.MatMul(out, quantised(s, Rows, a), quantised(s, Columns, b), bias, random.IntN(2) == 0)
		return out.Data
	})
}

// Equal operands make the largest sums, which must not overflow 16 bits.
func TestMatMulIsCloseToExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	spike, flat := make([]float32, Depth*Lanes), slices.Repeat([]float32{-3}, Depth*Lanes)
	copy(spike[5*Lanes:], noise(random, Lanes, 50))
	for _, s := range Available() {
		for _, x := range [][]float32{noise(random, Depth*Lanes, 1), spike, flat, make([]float32, Depth*Lanes)} {
			dot := func(i, j int) (sum float64) {
				for k := range Depth {
					sum += float64(x[k*Lanes+i] * x[k*Lanes+j])
				}
				return sum
			}
			for at, got := range product(s, x, x) {
				i, j := at/Lanes, at%Lanes
				if !(math.Abs(float64(got)-dot(i, j)) <= 0.02*math.Sqrt(dot(i, i)*dot(j, j))) {
					t.Fatalf("%s: %v, want %v", s.Name, got, dot(i, j))
				}
			}
		}
	}
}

func TestNaNStaysInItsLane(t *testing.T) {
	for _, s := range Available() {
		a := noise(rand.New(rand.NewPCG(1, 3)), Depth*Lanes, 1)
		b := slices.Clone(a)
		b[77*Lanes+3] = float32(math.NaN())
		clean := product(s, a, a)
		for at, got := range product(s, a, b) {
			if at%Lanes == 3 && !math.IsNaN(float64(got)) || at%Lanes != 3 && got != clean[at] {
				t.Fatalf("%s: number %d is %v", s.Name, at, got)
			}
		}
	}
}

func TestMultiplyHasTwins(t *testing.T) {
	twins(t, func(s *Set, random *rand.Rand) []float32 {
		rows, depth, width := 1+random.IntN(14), 1+random.IntN(9), Lanes*(1+random.IntN(8))
		a := Matrix{noise(random, rows*depth, 1), rows, depth, depth, 1, random.IntN(2), 1 << 40}
		if random.IntN(2) == 0 {
			a.RowStride, a.ColumnStride = 1, rows
		}
		out := noise(random, (rows+1)*(width+1), 1)
		s.Multiply(out, width+1, a, noise(random, depth*(width+2), 1), width+2, width, random.IntN(2) == 0)
		return out
	})
}

func TestSoftmax(t *testing.T) {
	twins(t, func(s *Set, random *rand.Rand) []float32 {
		const stride, scale = Lanes + 2, 0.3
		rows := 2 + random.IntN(40)
		x := noise(random, rows*stride, math.Pow(10, 3*random.Float64()))
		x[0] = float32(math.Inf(-1))
		out := slices.Clone(x)
		s.Softmax(out, rows, stride, scale)
		for lane := range Lanes {
			sum := 0.0
			for i := range rows {
				sum += math.Exp(scale * float64(x[i*stride+lane]-x[stride+lane]))
			}
			if got := float64(out[stride+lane]); !(math.Abs(got-1/sum) < 1e-6) || out[0] != 0 {
				t.Fatalf("%s: %v, want %v; a closed key has %v", s.Name, got, 1/sum, out[0])
			}
		}
		return out
	})
}

func TestGELU(t *testing.T) {
	twins(t, func(s *Set, random *rand.Rand) []float32 {
		x, byTanh := noise(random, Lanes*(1+random.IntN(20)), math.Pow(10, 3*random.Float64()-1)), random.IntN(2) == 0
		out := slices.Clone(x)
		s.GELU(out, byTanh)
		for i, got := range out {
			v := float64(x[i])
			want := v / 2 * (1 + math.Erf(v/math.Sqrt2))
			if byTanh {
				want = v / 2 * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(v+0.044715*v*v*v)))
			}
			if !(math.Abs(float64(got)-want) < 1e-6) {
				t.Fatalf("%s: GELU(%v) is %v, want %v", s.Name, v, got, want)
			}
		}
		return out
	})
}

func TestLayerNormHasTwins(t *testing.T) {
	twins(t, func(s *Set, random *rand.Rand) []float32 {
		rows := 1 + random.IntN(100)
		x := noise(random, (rows+1)*Lanes, 3)
		s.LayerNorm(x, noise(random, rows, 1), noise(random, rows, 1), 1e-5)
		return x
	})
}

func BenchmarkKernels(b *testing.B) {
	const width, panels = 768, 6
	random, s := rand.New(rand.NewPCG(1, 1)), Best()
	x, out := noise(random, panels*width*Lanes, 1), make([]float32, panels*width*Lanes)
	rows, columns, scratch := quantised(s, Rows, x[:width*Lanes]), quantised(s, Columns, x), new(Scratch)
	for _, k := range []struct {
		name string
		work int
		run  func()
	}{
		{"matmul", 2 * Lanes * len(x), func() {
			s.MatMul(Panels{out, Lanes, Lanes * Lanes}, rows, columns, new([Lanes]float32), false)
		}},
		{"multiply", 2 * 60 * 64 * 32, func() { s.Multiply(out, 32, Matrix{x, 60, 64, 1, 112, 0, 0}, x, 112, 32, false) }},
		{"quantise", Depth * Lanes, func() { s.Quantise(&Group{}, Columns, x, Lanes, scratch) }},
		{"softmax", 100 * Lanes, func() { s.Softmax(out, 100, Lanes, 1) }},
		{"gelu", Depth * Lanes, func() { s.GELU(out[:Depth*Lanes], false) }},
		{"norm", width * Lanes, func() { s.LayerNorm(out, x[:width], x, 1e-5) }},
	} {
		b.Run(k.name, func(b *testing.B) {
			for b.Loop() {
				k.run()
			}
			b.ReportMetric(float64(k.work*b.N)/b.Elapsed().Seconds()/1e9, "G/s")
		})
	}
}
