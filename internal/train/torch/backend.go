//go:build libtorch

package torch

import (
	"errors"
	"fmt"

	"github.com/sugarme/gotch/libtch"

	"hearsay/internal/train/torch/native"
)

// The precisions of a backbone's large products. Everything else is always fp32.
const (
	FP32 = "fp32"
	BF16 = "bf16"
	Int8 = "int8"
)

const (
	auto      = "auto"
	cpuDevice = -1
)

// Backend says where and how tensors are computed. The zero value is the plain
// path: the CPU, fp32, and libtorch's own operations alone.
type Backend struct {
	CUDA      bool
	Precision string
	Kernels   bool // use package native where it applies
	OneCore   bool // a scope takes one core, and runs beside others that do
}

// Choose resolves a device (auto, cpu, cuda) and a precision (auto, fp32, bf16,
// int8) by what this machine has.
func Choose(device, precision string) (Backend, error) {
	b := Backend{Precision: precision}
	switch device {
	case auto:
		b.CUDA = libtch.AtcCudaDeviceCount() > 0
	case "cuda":
		if b.CUDA = libtch.AtcCudaDeviceCount() > 0; !b.CUDA {
			return b, errors.New("device=cuda: no GPU is visible, or this build has no CUDA (make build CUDA=1)")
		}
	case "cpu":
	default:
		return b, fmt.Errorf("device=%s: want auto, cpu or cuda", device)
	}
	b.Kernels = !b.CUDA && native.Supported()
	switch precision {
	case auto:
		b.Precision = b.fastest()
	case Int8:
		if !b.Kernels {
			return b, errors.New("precision=int8 needs device=cpu and a processor with AVX2")
		}
	case FP32, BF16:
	default:
		return b, fmt.Errorf("precision=%s: want auto, fp32, bf16 or int8", precision)
	}
	return b, nil
}

func (b Backend) fastest() string {
	switch {
	case b.CUDA:
		return BF16
	case b.Kernels:
		return Int8
	default:
		return FP32
	}
}

// Device returns cpu or cuda.
func (b Backend) Device() string {
	if b.CUDA {
		return "cuda"
	}
	return "cpu"
}

func (b Backend) device() int32 {
	if b.CUDA {
		return 0
	}
	return cpuDevice
}

// Version returns libtorch's version.
func Version() string { return native.Version() }
