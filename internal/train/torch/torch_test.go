//go:build libtorch

package torch

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"hearsay/internal/infer/kernel"
	"hearsay/internal/infer/tensors"
	"hearsay/internal/train/torch/native"
)

func noise(seed uint64, count int) []float32 {
	random := rand.New(rand.NewPCG(seed, 1))
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values
}

func relativeError(got, want []float32) float64 {
	var difference, size float64
	for i := range want {
		difference, size = math.Hypot(difference, float64(got[i]-want[i])), math.Hypot(size, float64(want[i]))
	}
	return difference / size
}

func kernels(t *testing.T, precision string) Backend {
	t.Helper()
	if !native.Supported() {
		t.Skip("skipped: this processor has no AVX2")
	}
	return Backend{Precision: precision, Kernels: true}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type operation func(s *Scope, inputs []Tensor) Tensor

// differentiate returns an operation's output, then the gradient of each input.
func differentiate(t *testing.T, backend Backend, shapes [][]int, op operation) (results [][]float32) {
	t.Helper()
	must(t, backend.Train(1, func(s *Scope) {
		inputs := make([]Tensor, len(shapes))
		for i, shape := range shapes {
			inputs[i] = s.Trainable(s.Floats(noise(uint64(i), Count(shape)), shape...))
		}
		out := s.Reshape(op(s, inputs), -1)
		s.Backward(s.Sum(s.Mul(out, s.Floats(noise(99, out.Size(0)), out.Size(0))), 0))
		results = append(results, s.Values(out))
		for _, input := range inputs {
			results = append(results, s.Values(s.Gradient(input)))
		}
	}))
	return results
}

func matchesPlainPath(t *testing.T, fast Backend, tolerance float64, shapes [][]int, op operation) {
	t.Helper()
	got, want := differentiate(t, fast, shapes, op), differentiate(t, Backend{}, shapes, op)
	for i := range want {
		if off := relativeError(got[i], want[i]); !(off <= tolerance) {
			t.Errorf("shapes %v, result %d: off by %g of the plain path's", shapes, i, off)
		}
	}
}

func TestLinearMatchesPlainPath(t *testing.T) {
	linear := func(s *Scope, in []Tensor) Tensor { return s.Linear(in[0], in[1], in[2]) }
	random := rand.New(rand.NewPCG(1, 2))
	for range 25 {
		rows, inputs, outputs := 4+random.IntN(200), 8+random.IntN(400), 8+random.IntN(500)
		matchesPlainPath(t, kernels(t, Int8), 0.03, [][]int{{rows, inputs}, {outputs, inputs}, {outputs}}, linear)
	}
	matchesPlainPath(t, Backend{Precision: BF16}, 0.01, [][]int{{9, 40}, {20, 40}, {20}}, linear)
}

func TestLSTMMatchesPlainPath(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for steps := 2; steps < 12; steps++ {
		width, inputs, active := 16+16*random.IntN(4), 1+random.IntN(50), []int{1 + random.IntN(80)}
		var rows []int
		for len(active) < steps {
			active = append(active, max(1, active[len(active)-1]-random.IntN(12)))
		}
		for _, count := range active {
			for range count {
				rows = append(rows, random.IntN(inputs))
			}
		}
		read := func(s *Scope, in []Tensor) Tensor { return s.LSTM(in[0], s.Scale(in[1], 0.2), rows, active) }
		matchesPlainPath(t, kernels(t, FP32), 1e-5, [][]int{{inputs, 4 * width}, {4 * width, width}}, read)
	}
}

func TestAdaptedMatchesPlainPath(t *testing.T) {
	const inputs, outputs = 144, 400
	for _, rank := range []int{16, 32, 5} {
		for _, backend := range []Backend{kernels(t, Int8), {Precision: BF16}} {
			matchesPlainPath(
				t,
				backend,
				0.01,
				[][]int{{53, inputs}, {rank, inputs}, {outputs, rank}},
				func(s *Scope, in []Tensor) Tensor {
					keeper := &Keeper{}
					defer keeper.Close()
					layer := s.Freeze(
						keeper, s.Floats(noise(7, inputs*outputs), outputs, inputs), s.Floats(noise(8, outputs), outputs), true,
					)
					return s.Adapted(in[0], layer, in[1], in[2])
				},
			)
		}
	}
}

func TestVNNIGivesTheBitsOfAVX2(t *testing.T) {
	backend := kernels(t, Int8)
	if kernel.Best().Name != "vnni" {
		t.Skip("skipped: this processor has no AVX-512 VNNI")
	}
	defer native.Use(kernel.Best())
	random := rand.New(rand.NewPCG(5, 6))
	for range 15 {
		rows, inputs, outputs := 1+random.IntN(200), 16+16*random.IntN(30), 16+16*random.IntN(30)
		shapes := [][]int{{rows, inputs}, {outputs, inputs}, {outputs}, {16, inputs}, {outputs, 16}}
		both := func(s *Scope, in []Tensor) Tensor {
			keeper := &Keeper{}
			defer keeper.Close()
			layer := s.Freeze(
				keeper, s.Floats(noise(7, inputs*outputs), outputs, inputs), s.Floats(noise(8, outputs), outputs), true,
			)
			x := s.Add(s.Linear(in[0], in[1], in[2]), s.Adapted(in[0], layer, in[3], in[4]))
			x = s.GELU(s.Scale(x, 0.01), rows%2 == 0)
			spans := [][]Span{{{Length: rows}, {Length: rows, Sees: []int{0}}}}
			x = s.Cat(0, x, s.Scale(x, -0.5))
			return s.Attend(s.Cat(1, x, x, x), s.Mask(spans, 1, outputs, rows%3 == 0))
		}
		native.Use(kernel.Best())
		got := differentiate(t, backend, shapes, both)
		native.Use(kernel.Available()[1])
		if !slices.EqualFunc(got, differentiate(t, backend, shapes, both), slices.Equal) {
			t.Errorf("shapes %v: the two paths differ", shapes)
		}
	}
}

// A row that equals its weight gives the largest sum that the 16-bit lanes can meet.
func TestInt8NeverOverflows(t *testing.T) {
	const rows, width = 300, 256
	values := noise(3, rows*width)
	for row := range rows / 2 {
		values[row*width+row] *= 1000
	}
	must(t, kernels(t, Int8).Run(func(s *Scope) {
		x := s.Floats(values, rows, width)
		got, want := s.Values(s.Linear(x, x, Tensor{})), s.Values(s.Affine(x, x, Tensor{}))
		for row := range rows {
			if at := row*rows + row; math.Abs(float64(got[at]/want[at]-1)) > 0.04 {
				t.Errorf("row %d times itself is %g, want %g", row, got[at], want[at])
			}
		}
	}))
}

func TestInt8RowsAreIndependentAndKeepNaN(t *testing.T) {
	values := noise(1, 20*200)
	values[0] = float32(math.NaN())
	must(t, kernels(t, Int8).Run(func(s *Scope) {
		x, weight := s.Floats(values, 20, 200), s.Floats(noise(2, 30*200), 30, 200)
		all, alone := s.Values(s.Linear(x, weight, Tensor{})), s.Values(s.Linear(s.Narrow(x, 0, 13, 1), weight, Tensor{}))
		if !slices.Equal(all[13*30:14*30], alone) || !math.IsNaN(float64(all[0])) {
			t.Errorf("in the batch %v, alone %v; the row with a NaN gave %v", all[13*30:14*30], alone, all[0])
		}
	}))
}

func TestAttentionMatchesPlainPath(t *testing.T) {
	const heads, headWidth = 3, 16
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 20 {
		rows, tokens := make([][]Span, 1+random.IntN(3)), 0
		for r := range rows {
			for i := range 1 + random.IntN(5) {
				rows[r] = append(rows[r], Span{Length: 1 + random.IntN(70), Sees: random.Perm(i)[:random.IntN(i+1)]})
				tokens += rows[r][i].Length
			}
		}
		matchesPlainPath(
			t,
			kernels(t, FP32),
			1e-5,
			[][]int{{tokens, 3 * heads * headWidth}},
			func(s *Scope, in []Tensor) Tensor {
				return s.Attend(in[0], s.Mask(rows, heads, headWidth, trial%2 == 0))
			},
		)
	}
}

func TestGELUMatchesPlainPath(t *testing.T) {
	for _, byTanh := range []bool{false, true} {
		for _, spread := range []float64{0.1, 3, 100} {
			matchesPlainPath(t, kernels(t, FP32), 2e-6, [][]int{{50, 64}}, func(s *Scope, in []Tensor) Tensor {
				return s.GELU(s.Scale(in[0], spread), byTanh)
			})
		}
	}
}

func TestDropoutAddDropsItsShareInBothDirections(t *testing.T) {
	const count = 64000
	results := differentiate(t, kernels(t, FP32), [][]int{{count}, {count}}, func(s *Scope, in []Tensor) Tensor {
		return s.DropoutAdd(in[0], in[1], 0.2)
	})
	x, residual, upstream, dropped := noise(0, count), noise(1, count), noise(99, count), 0
	for i := range count {
		scale := float32(1.25)
		if results[1][i] == 0 {
			scale, dropped = 0, dropped+1
		}
		if math.Abs(float64(results[0][i]-x[i]*scale-residual[i])) > 1e-5 || results[1][i] != upstream[i]*scale ||
			results[2][i] != upstream[i] {
			t.Fatalf("entry %d does not follow one mask", i)
		}
	}
	if share := float64(dropped) / count; math.Abs(share-0.2) > 0.01 {
		t.Errorf("dropped %g, want 0.2", share)
	}
}

func TestAdamWFollowsItsFormula(t *testing.T) {
	want, mean, variance := 2.0, 0.0, 0.0
	must(t, Backend{}.Train(1, func(s *Scope) {
		weight, moments := s.Trainable(s.Floats([]float32{2}, 1)), Moments{s.Zeros(1), s.Zeros(1)}
		for step := 1.0; step <= 4; step++ {
			s.Backward(s.Sum(s.Mul(weight, weight), 0))
			norm := s.GradientNorm([]Tensor{weight})
			s.AdamW(weight, moments, int(step), 0.1, 0.01, step)
			gradient := 2 * want
			mean, variance = 0.9*mean+0.1*gradient/step, 0.999*variance+0.001*gradient*gradient/(step*step)
			want = want*(1-0.1*0.01) - 0.1*mean/(1-math.Pow(0.9, step))/(math.Sqrt(variance/(1-math.Pow(0.999, step)))+1e-8)
			if got := float64(s.Values(weight)[0]); math.Abs(got-want) > 1e-5 || math.Abs(norm-gradient) > 1e-4 {
				t.Errorf("step %v: weight %g and norm %g, want %g and %g", step, got, norm, want, gradient)
			}
		}
	}))
}

func TestFailureEndsOnlyItsScope(t *testing.T) {
	err := Backend{}.Run(func(s *Scope) { s.MatMul(s.Zeros(2, 3), s.Zeros(2, 3)) })
	if message := fmt.Sprint(err); !strings.Contains(message, "cannot be multiplied") || strings.Contains(message, "\n") {
		t.Errorf("got %q, want one line about the shapes", message)
	}
	must(t, Backend{}.Run(func(s *Scope) { s.Zeros(1) }))
}

func TestFileRoundTripAndStrictLoading(t *testing.T) {
	for _, half := range []bool{false, true} {
		var content bytes.Buffer
		values := []float32{1, -2.5, 0.125, 4, 5, 6}
		must(t, Backend{}.Run(func(s *Scope) {
			s.Save(&content, map[string]Tensor{"w": s.Floats(values, 2, 3)}, map[string]string{"key": "value"}, half)
		}))
		file, err := tensors.Parse("test", content.Bytes())
		must(t, err)
		must(t, Backend{}.Run(func(s *Scope) {
			if got := s.Values(s.Load(file, "w", 2, 3)); !slices.Equal(got, values) || file.Note("key") != "value" {
				t.Errorf("got %v and the note %q", got, file.Note("key"))
			}
		}))
		if err := (Backend{}).Run(func(s *Scope) { s.Load(file, "v", 2, 3) }); !errors.Is(err, tensors.ErrMissing) {
			t.Errorf("an absent name gave %v", err)
		}
		if err := (Backend{}).Run(func(s *Scope) { s.Load(file, "w", 3, 2) }); !errors.Is(err, tensors.ErrWrongShape) {
			t.Errorf("another shape gave %v", err)
		}
		if _, err := tensors.Parse("test", content.Bytes()[:content.Len()-1]); err == nil {
			t.Error("a cut-off file was accepted")
		}
	}
}
