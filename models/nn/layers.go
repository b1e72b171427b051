//go:build libtorch

package nn

import (
	"hearsay/internal/train/torch"
)

// Dense is a linear layer that is trained from scratch.
type Dense struct{ Weight, Bias torch.Tensor }

// NewDense starts a layer as PyTorch does.
func NewDense(b Builder, inputs, outputs int) Dense {
	return Dense{b.Uniform("weight", inputs, outputs, inputs), b.Uniform("bias", inputs, outputs)}
}

// Apply computes in fp32, for products that are small or that end in a decision.
func (d Dense) Apply(s *torch.Scope, x torch.Tensor) torch.Tensor {
	return s.Affine(x, d.Weight, d.Bias)
}

// ApplyFast computes in the backend's precision.
func (d Dense) ApplyFast(s *torch.Scope, x torch.Tensor) torch.Tensor {
	return s.Linear(x, d.Weight, d.Bias)
}

// LayerNorm may lack its bias; the zero value changes nothing.
type LayerNorm struct {
	Weight, Bias torch.Tensor
	Epsilon      float64
}

// Apply normalises each row.
func (n LayerNorm) Apply(s *torch.Scope, x torch.Tensor) torch.Tensor {
	if !n.Weight.Defined() {
		return x
	}
	return s.LayerNorm(x, n.Weight, n.Bias, n.Epsilon)
}
