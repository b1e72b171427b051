package infer

import (
	"math"
	"slices"
)

// dense is a small linear layer in fp32. The zero value has no outputs.
type dense struct{ weight, bias []float32 }

func (l *loader) dense(find finder, name string, inputs, outputs int) dense {
	return dense{l.floats(find, name+".weight", outputs, inputs), l.floats(find, name+".bias", outputs)}
}

// apply sums exact products, so that it makes no difference whether a processor fuses the two steps.
func (d dense) apply(x []float32) []float32 {
	out := make([]float32, len(d.bias))
	for i, bias := range d.bias {
		sum := float64(bias)
		for j, weight := range d.weight[i*len(x):][:len(x)] {
			sum += float64(weight) * float64(x[j])
		}
		out[i] = float32(sum)
	}
	return out
}

// softmax returns nil for no logits. It rounds to fp32, which hides how processors differ in math.Exp.
func softmax(logits []float32) (p []float64) {
	sum := 0.0
	for _, logit := range logits {
		p = append(p, math.Exp(float64(logit-slices.Max(logits))))
		sum += p[len(p)-1]
	}
	for i := range p {
		p[i] = float64(float32(p[i] / sum))
	}
	return p
}
