// Package coefficient holds the numbers that the generated kernels share with their plain twins.
package coefficient

// Rounder rounds a small float32 that is added to it to an integer, which then stands in the lowest bits.
const Rounder = 3 << 22

// SmallestScale keeps the inverse of a group's scale finite.
const SmallestScale = 1e-17

// LowestPower is the power of two at which a softmax weight becomes zero, well short of slow denormals.
const LowestPower = -64

// Polynomials are minimax fits, with the highest power first.
var (
	// Exp2 is 2^x for |x| ≤ 1/2, to a relative error of 1e-7.
	Exp2 = []float32{0.00132647494, 0.00967152044, 0.0555073358, 0.240222424, 0.693147004, 1}
	// GELU(x) is max(x, 0) - |x| / p(|x|)^16 to within 5e-7, a form from Abramowitz and Stegun 7.1.28.
	GELU = []float32{6.25496386e-06, 4.63550605e-05, 5.22168593e-05, 0.00340805086, 0.0220843926, 0.0520738512, 1.04427385}
	// TanhGELU is the same p for GPT's approximation by tanh, to within 1e-6.
	TanhGELU = []float32{
		2.54893675e-05, 6.99760858e-05, -8.26300602e-05, 0.00347214029, 0.0220386367, 0.052080445, 1.04427373,
	}
)

// Signs are arbitrary, and come before the Hadamard transform, or a group with a large mean would end in one number.
var Signs = func() (signs [128]float32) {
	bits := [2]uint64{0x08c9bcf367e6096a, 0x3e7d95ea6613fbb2}
	for i := range signs {
		signs[i] = 1 - 2*float32(bits[i/64]>>(i%64)&1)
	}
	return signs
}()
