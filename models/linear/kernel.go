package linear

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/nlpodyssey/safetensors"
	"gonum.org/v1/gonum/blas/gonum"
)

const (
	kernelSharpness = 4
	kernelBias      = 0.1 // added to every similarity, in place of a bias
	kernelC         = 2
	kernelPasses    = 8
	// The similarities of this many rows take 144 MB.
	kernelRows = 6000
)

var blas gonum.Implementation

// KernelSVM is an SVM with a Gaussian kernel, for vectors of unit length.
type KernelSVM struct {
	classes int
	rows    []float32 // [row, column]
	duals   []float32 // [row, class], signed
}

func similarity(a, b []float32) float32 {
	return float32(math.Exp(kernelSharpness*float64(blas.Sdot(len(a), a, 1, b, 1)-1))) + kernelBias
}

// FitKernelSVM fits each class against the rest, with the loss and the method
// of FitSVM. Of more than 6,000 rows it takes a fixed sample.
func FitKernelSVM(rows [][]float32, labels []int, classes int) *KernelSVM {
	const ridge, leastChange = 1.0 / (2 * kernelC), 1e-3
	sample := rand.New(rand.NewPCG(1, 1)).Perm(len(rows))[:min(len(rows), kernelRows)]
	rows, labels = Pick(rows, sample), Pick(labels, sample)
	n := len(rows)
	gram := make([]float32, n*n)
	for i := range n {
		for j := range i + 1 {
			gram[i*n+j] = similarity(rows[i], rows[j])
			gram[j*n+i] = gram[i*n+j]
		}
	}
	duals, margins := make([]float32, n*classes), make([]float32, classes*n)
	for range kernelPasses {
		for i := range n {
			for class := range classes {
				sign := float32(2*Number(labels[i] == class) - 1)
				dual := sign * duals[i*classes+class]
				change := max(-dual, (1-sign*margins[class*n+i]-ridge*dual)/(gram[i*n+i]+ridge))
				if max(change, -change) > leastChange {
					duals[i*classes+class] += sign * change
					blas.Saxpy(n, sign*change, gram[i*n:], 1, margins[class*n:], 1)
				}
			}
		}
	}
	model := &KernelSVM{classes: classes}
	for i, row := range rows {
		if own := duals[i*classes:][:classes]; slices.Max(own) > 0 || slices.Min(own) < 0 {
			model.rows, model.duals = append(model.rows, row...), append(model.duals, own...)
		}
	}
	return model
}

// Scores returns each class's margin.
func (k *KernelSVM) Scores(row []float32) []float64 {
	scores := make([]float64, k.classes)
	for i := range len(k.duals) / k.classes {
		near := similarity(row, k.rows[i*len(row):][:len(row)])
		for class, dual := range k.duals[i*k.classes:][:k.classes] {
			scores[class] += float64(near * dual)
		}
	}
	return scores
}

// PutKernelSVM stores a KernelSVM.
func (s *Store) PutKernelSVM(name string, svm *KernelSVM) {
	s.PutFloats(name+".duals", svm.duals)
	s.PutFloats(name+".rows", svm.rows)
}

// KernelSVM reads a KernelSVM for rows of the given width.
func (s *Store) KernelSVM(name string, width, classes int) *KernelSVM {
	duals := take[float32](s, name+".duals", safetensors.F32, anyLength)
	return &KernelSVM{classes, s.Floats(name+".rows", len(duals)/max(classes, 1)*width), duals}
}
