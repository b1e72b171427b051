//go:build libtorch

// Package native holds the CPU operations of training, in C around the kernels of package kernel, and
// the C++ that joins them to libtorch's autograd. It stands apart from package torch because compiling
// it takes a minute.
package native

/*
#cgo CFLAGS: -O2 -fopenmp
#cgo CXXFLAGS: -std=c++17 -O1 -g0 -fopenmp
#cgo LDFLAGS: -fopenmp -lm -lstdc++ -ltorch -ltorch_cpu -lc10
#include <stdlib.h>
#include "glue.h"
#include "kernels.h"
*/
import "C"

import (
	"errors"
	"runtime"
	"unsafe"

	"hearsay/internal/infer/kernel"
)

// Tensor is a pointer to a torch::Tensor, or nil for one that is absent.
type Tensor = unsafe.Pointer

// Panel divides every width that the float kernels accept.
const Panel = C.HS_PANEL

// Supported reports whether this processor can run the operations.
func Supported() bool { return runtime.GOARCH == "amd64" && kernel.Best() != kernel.Plain }

// Use chooses the kernels, which must not be the plain ones. They start as the best.
func Use(set *kernel.Set) {
	forC := set.ForC()
	at, size := unsafe.Pointer(&forC), C.size_t(unsafe.Sizeof(forC))
	if C.hs_use_kernels(at, size, flag(set.Name == "vnni")) == 0 { //nolint:gocritic // it misreads what cgo generates
		panic("generated.h does not mirror kernel.ForC")
	}
}

func init() {
	if Supported() {
		Use(kernel.Best())
	}
}

// Version returns libtorch's version.
func Version() string { return C.GoString(C.hs_version()) }

// Threads returns how many threads libtorch computes on.
func Threads() int { return int(C.hs_threads()) }

// UseOneCore keeps all later work of the calling OS thread on that thread.
func UseOneCore() { C.hs_use_one_core() }

// Failure turns a message in C memory, or nil, into an error and frees it.
func Failure(message unsafe.Pointer) error { return failure((*C.char)(message)) }

// Free releases memory that gotch's C code allocated.
func Free(memory unsafe.Pointer) { C.free(memory) }

func failure(message *C.char) error {
	if message == nil {
		return nil
	}
	defer C.free(unsafe.Pointer(message))
	return errors.New(C.GoString(message))
}

func flag(set bool) C.int {
	if set {
		return 1
	}
	return 0
}

// Seed restarts the random numbers of the calling OS thread.
func Seed(seed uint64) error { return failure(C.hs_seed(C.uint64_t(seed))) }

// CopyIn makes a tensor from bytes that need not be aligned.
func CopyIn(out *Tensor, bytes unsafe.Pointer, shape []int64, scalarType int32) error {
	return failure(C.hs_copy_in(out, bytes, (*C.int64_t)(unsafe.SliceData(shape)), C.int(len(shape)), C.int(scalarType)))
}

// Pack quantises a weight, [outputs, inputs], to int8.
func Pack(out *Tensor, weight Tensor) error { return failure(C.hs_pack(out, weight)) }

// FrozenLinear computes x·Wᵀ + bias + x·downᵀ·upᵀ for a packed W. The adapter
// may be nil, and so may the packed transpose if x needs no gradient.
func FrozenLinear(out *Tensor, x, packed, packedTranspose, bias, down, up Tensor) error {
	return failure(C.hs_frozen_linear(out, x, packed, packedTranspose, bias, down, up))
}

// Int8Linear computes x·weightᵀ + bias, and both gradients, in int8.
func Int8Linear(out *Tensor, x, weight, bias Tensor) error {
	return failure(C.hs_int8_linear(out, x, weight, bias))
}

// SpanAttention attends within the spans that hs_spans describes.
func SpanAttention(out *Tensor, qkv, spanStart, seenStart, seen, rowStart Tensor, heads int, causal bool) error {
	return failure(C.hs_span_attention(out, qkv, spanStart, seenStart, seen, rowStart, C.int64_t(heads), flag(causal)))
}

// LSTM returns the state after each token that hs_steps describes.
func LSTM(out *Tensor, projected, recurrent, rows, start Tensor) error {
	return failure(C.hs_fused_lstm(out, projected, recurrent, rows, start))
}

// GELU applies the exact activation, or its approximation by tanh.
func GELU(out *Tensor, x Tensor, byTanh bool) error {
	return failure(C.hs_fused_gelu(out, x, flag(byTanh)))
}

// Dropout is libtorch's, on the random numbers of the calling OS thread.
func Dropout(out *Tensor, x Tensor, share float64) error {
	return failure(C.hs_seeded_dropout(out, x, C.double(share)))
}

// DropoutAdd computes dropout(x) + residual in one pass.
func DropoutAdd(out *Tensor, x, residual Tensor, share float64) error {
	return failure(C.hs_dropout_add(out, x, residual, C.double(share)))
}

// GradientNorm returns the length of all the weights' gradients together.
func GradientNorm(weights []Tensor) (float64, error) {
	var norm C.double
	err := failure(C.hs_gradient_norm(&norm, unsafe.SliceData(weights), C.int(len(weights))))
	return float64(norm), err
}

// AdamW updates a weight by its gradient over divisor, and drops the gradient.
func AdamW(weight, mean, variance Tensor, step int, rate, decay, divisor float64) error {
	return failure(C.hs_adamw(weight, mean, variance, C.double(step), C.double(rate), C.double(decay), C.double(divisor)))
}
