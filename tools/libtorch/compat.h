// Forced into every C++ file, so that gotch, written for libtorch 2.1, compiles
// against a current one. Five of its wrappers call functions that have since
// changed or gone; Hearsay uses none of them.
#pragma once
#include <torch/script.h>
#include <torch/torch.h>

namespace torch {
template <typename Result> Result removed_since_2_1() {
  throw std::runtime_error("this libtorch no longer has the function that gotch wraps");
}
} // namespace torch

#define _cslt_sparse_mm(...) removed_since_2_1<at::Tensor>()
#define _scaled_mm(...) removed_since_2_1<std::tuple<at::Tensor, at::Tensor>>()
#define _scaled_mm_out(...) removed_since_2_1<std::tuple<at::Tensor, at::Tensor>>()
#define align_tensors(...) removed_since_2_1<std::vector<at::Tensor>>()
#define align_as(other) is_same(other) ? at::Tensor() : torch::removed_since_2_1<at::Tensor>()
