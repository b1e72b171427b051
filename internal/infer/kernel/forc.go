package kernel

import "hearsay/internal/infer/kernel/coefficient"

// fromCCode is filled in by the assembly, on x86 alone.
var fromCCode uintptr

// ForC is all that C needs to run a set's kernels on its own threads. They use no part of Go's runtime.
type ForC struct {
	call   uintptr // void call(void *args, void *kernel)
	code   code
	limits [2]limits // by Side
	signs  [Depth]float32
}

// ForC describes a set other than Plain.
func (s *Set) ForC() ForC {
	return ForC{fromCCode, *s.code, s.limits, coefficient.Signs}
}
