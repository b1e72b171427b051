#include "glue.h"
#include "kernels.h"
#include <ATen/CPUGeneratorImpl.h>
#include <cstring>
#include <omp.h>
#include <torch/torch.h>

namespace {

using torch::Tensor;
using torch::autograd::AutogradContext;
using torch::autograd::Function;
using torch::autograd::variable_list;

template <typename Work> char *guarded(Work work) {
  try {
    work();
    return nullptr;
  } catch (const c10::Error &error) {
    return strdup(error.what_without_backtrace());
  } catch (const std::exception &error) {
    return strdup(error.what());
  }
}

template <typename Work> char *produce(void **out, Work work) {
  return guarded([&] { *out = new Tensor(work()); });
}

Tensor &tensor(void *handle) { return *static_cast<Tensor *>(handle); }
std::optional<Tensor> maybe(void *handle) { return handle ? std::optional(tensor(handle)) : std::nullopt; }

// libtorch's own generator belongs to the whole process, so two trainings at once would draw from each other's.
at::Generator &generator() {
  thread_local at::Generator ours = at::detail::createCPUGenerator();
  return ours;
}

// The kernels trust their pointers, so every one comes through here.
float *floats(const Tensor &t) {
  TORCH_CHECK(t.is_cpu() && t.is_contiguous(), "the kernels take contiguous CPU tensors");
  return t.data_ptr<float>();
}

hs_matrix matrix(const Tensor &t) {
  TORCH_CHECK(t.is_cpu() && t.dim() == 2 && t.numel() > 0, "the kernels take CPU matrices");
  return {t.data_ptr<float>(), t.size(0), t.size(1), t.stride(0), t.stride(1)};
}

// The terms of a product with so many outputs; any may be absent.
hs_addend addend(int64_t rows, int64_t outputs, const Tensor &bias, const Tensor &left = {}, const Tensor &right = {}) {
  TORCH_CHECK(!bias.defined() || bias.numel() == outputs, "the bias has another shape");
  hs_addend terms{bias.defined() ? floats(bias) : nullptr};
  if (!left.defined())
    return terms;
  TORCH_CHECK(left.size(0) == rows && left.size(1) == right.size(0) && right.size(1) == outputs && outputs % HS_PANEL == 0,
              "the adapter has another shape");
  return {terms.bias, floats(left), floats(right), left.size(1)};
}

Tensor bytes(size_t count) { return torch::empty({int64_t(count)}, torch::kByte); }

Tensor pack(const Tensor &weight) {
  hs_matrix m = matrix(weight);
  Tensor packed = bytes(hs_packed_size(m.rows, m.columns));
  hs_pack_weights(m, packed.data_ptr());
  return packed;
}

const void *packed_weights(const Tensor &packed, int64_t outputs, int64_t depth) {
  TORCH_CHECK(packed.numel() == int64_t(hs_packed_size(outputs, depth)), "the packed weight has another shape");
  return packed.data_ptr();
}

// A product's left operand, rounded, and its float product with an adapter's narrow matrix.
struct Inputs {
  int64_t rows, depth;
  Tensor packed, low;
};

Inputs pack_inputs(const Tensor &x, const Tensor &narrow = {}) {
  hs_matrix m = matrix(x);
  Inputs in{m.rows, m.columns, bytes(hs_packed_size(m.rows, m.columns))};
  if (!narrow.defined()) {
    hs_pack_inputs(m, in.packed.data_ptr(), nullptr, 0, nullptr);
    return in;
  }
  TORCH_CHECK(m.column_stride == 1 && narrow.size(0) == m.columns && narrow.size(1) % HS_PANEL == 0, "the adapter has another shape");
  in.low = torch::empty({m.rows, narrow.size(1)});
  hs_pack_inputs(m, in.packed.data_ptr(), floats(narrow.contiguous()), narrow.size(1), floats(in.low));
  return in;
}

// in · weightᵀ + bias + in.low · right
Tensor product(const Inputs &in, const Tensor &packed, int64_t outputs, const Tensor &bias = {}, const Tensor &right = {}) {
  Tensor out = torch::empty({in.rows, outputs});
  hs_product_int8(in.packed.data_ptr(), packed_weights(packed, outputs, in.depth), in.rows, outputs, in.depth,
                  addend(in.rows, outputs, bias, in.low, right), floats(out));
  return out;
}

Tensor flat_product(const Tensor &a, const Tensor &b) {
  TORCH_CHECK(a.size(1) == b.size(0) && b.size(1) % HS_PANEL == 0, "the adapter has another shape");
  Tensor out = torch::empty({a.size(0), b.size(1)});
  hs_product_flat(matrix(a), floats(b.contiguous()), b.size(1), floats(out));
  return out;
}

struct FrozenLinear : Function<FrozenLinear> {
  static Tensor forward(AutogradContext *context, const Tensor &x, const Tensor &packed, const Tensor &packed_transpose,
                        const Tensor &bias, const std::optional<Tensor> &down, const std::optional<Tensor> &up) {
    context->saved_data["inputs"] = x.size(1);
    if (!down) {
      context->save_for_backward({packed_transpose});
      return product(pack_inputs(x), packed, bias.numel(), bias);
    }
    Inputs in = pack_inputs(x.contiguous(), down->t());
    context->save_for_backward({packed_transpose, x, in.low, *down, *up});
    return product(in, packed, bias.numel(), bias, up->t().contiguous());
  }

  static variable_list backward(AutogradContext *context, variable_list gradients) {
    variable_list saved = context->get_saved_variables(), result(6);
    bool adapted = saved.size() > 1;
    Tensor d_out = gradients[0].contiguous(), down = adapted ? saved[3] : Tensor();
    Inputs d = pack_inputs(d_out, adapted ? saved[4] : Tensor());
    if (adapted) {
      const Tensor &x = saved[1], &low = saved[2];
      result[5] = flat_product(low.t(), d_out).t();
      result[4] = flat_product(d.low.t(), x);
    }
    if (context->needs_input_grad(0))
      result[0] = product(d, saved[0], context->saved_data["inputs"].toInt(), {}, down);
    return result;
  }
};

struct Int8Linear : Function<Int8Linear> {
  static Tensor forward(AutogradContext *context, const Tensor &x, const Tensor &weight, const std::optional<Tensor> &bias) {
    TORCH_CHECK(x.size(1) == weight.size(1), "the weight has another shape");
    context->save_for_backward({x, weight});
    context->saved_data["biased"] = bias.has_value();
    return product(pack_inputs(x), pack(weight), weight.size(0), bias.value_or(Tensor()));
  }

  static variable_list backward(AutogradContext *context, variable_list gradients) {
    variable_list saved = context->get_saved_variables(), result(3);
    const Tensor &x = saved[0], &weight = saved[1], &d_out = gradients[0];
    if (context->needs_input_grad(0))
      result[0] = product(pack_inputs(d_out), pack(weight.t()), weight.size(1));
    if (context->needs_input_grad(1))
      result[1] = product(pack_inputs(d_out.t()), pack(x.t()), weight.size(1));
    if (context->saved_data["biased"].toBool())
      result[2] = d_out.sum(0);
    return result;
  }
};

struct SpanAttention : Function<SpanAttention> {
  static hs_spans spans(const variable_list &saved, int64_t heads, bool causal) {
    auto indexes = [&](int i) { return saved[i].data_ptr<int64_t>(); };
    int64_t head_width = saved[0].size(1) / 3 / heads;
    TORCH_CHECK(head_width % HS_PANEL == 0 && indexes(1)[saved[1].numel() - 1] == saved[0].size(0), "the spans do not fit the tokens");
    return {indexes(1), indexes(2), indexes(3), indexes(4), saved[4].numel() - 1, heads, head_width, causal};
  }

  static Tensor forward(AutogradContext *context, const Tensor &qkv, const Tensor &span_start, const Tensor &seen_start,
                        const Tensor &seen, const Tensor &row_start, int64_t heads, bool causal) {
    variable_list saved{qkv, span_start, seen_start, seen, row_start};
    context->save_for_backward(saved);
    context->saved_data["heads"] = heads;
    context->saved_data["causal"] = causal;
    Tensor out = torch::empty({qkv.size(0), qkv.size(1) / 3});
    TORCH_CHECK(hs_attend(spans(saved, heads, causal), floats(qkv), nullptr, floats(out)), "out of memory");
    return out;
  }

  static variable_list backward(AutogradContext *context, variable_list gradients) {
    variable_list saved = context->get_saved_variables(), result(7);
    hs_spans s = spans(saved, context->saved_data["heads"].toInt(), context->saved_data["causal"].toBool());
    Tensor d_out = gradients[0].contiguous();
    result[0] = torch::empty_like(saved[0]);
    TORCH_CHECK(hs_attend(s, floats(saved[0]), floats(d_out), floats(result[0])), "out of memory");
    return result;
  }
};

struct Lstm : Function<Lstm> {
  static hs_steps steps(const Tensor &recurrent, const Tensor &rows, const Tensor &start) {
    return {rows.data_ptr<int64_t>(), start.data_ptr<int64_t>(), start.numel() - 1, recurrent.size(1)};
  }

  static Tensor forward(AutogradContext *context, const Tensor &projected, const Tensor &recurrent, const Tensor &rows,
                        const Tensor &start) {
    hs_steps s = steps(recurrent, rows, start);
    int64_t tokens = rows.numel();
    TORCH_CHECK(s.width % HS_PANEL == 0 && recurrent.size(0) == 4 * s.width && projected.size(1) == 4 * s.width,
                "the recurrent weight has another shape");
    TORCH_CHECK(s.start[s.steps] == tokens && rows.min().item<int64_t>() >= 0 && rows.max().item<int64_t>() < projected.size(0),
                "the steps do not fit the inputs");
    Tensor gates = torch::empty({tokens, 4 * s.width}), cells = torch::empty({tokens, s.width}), states = torch::empty_like(cells);
    hs_lstm(s, floats(projected), floats(recurrent.t().contiguous()), floats(gates), floats(cells), floats(states));
    context->save_for_backward({recurrent, rows, start, gates, cells, states});
    context->saved_data["inputs"] = projected.size(0);
    return states;
  }

  static variable_list backward(AutogradContext *context, variable_list gradients) {
    variable_list saved = context->get_saved_variables(), result(4);
    const Tensor &recurrent = saved[0], &rows = saved[1], &gates = saved[3], &cells = saved[4], &states = saved[5];
    hs_steps s = steps(recurrent, rows, saved[2]);
    Tensor d_states = gradients[0].clone(at::MemoryFormat::Contiguous), d_gates = torch::empty_like(gates);
    hs_lstm_backward(s, floats(recurrent), floats(gates), floats(cells), floats(d_states),
                     floats(torch::zeros({s.start[1], s.width})), floats(d_gates));
    result[0] = torch::zeros({context->saved_data["inputs"].toInt(), 4 * s.width}).index_add_(0, rows, d_gates);
    variable_list before{states.narrow(0, 0, 0)}; // the state that each token after a first one met
    for (int64_t step = 1; step < s.steps; step++)
      before.push_back(states.narrow(0, s.start[step - 1], s.start[step + 1] - s.start[step]));
    result[1] = d_gates.slice(0, s.start[1]).t().mm(torch::cat(before));
    return result;
  }
};

Tensor empty_in_panels(const Tensor &like) {
  TORCH_CHECK(like.numel() % HS_PANEL == 0, "the element-wise kernels take whole panels");
  return torch::empty_like(like);
}

struct Gelu : Function<Gelu> {
  static Tensor forward(AutogradContext *context, const Tensor &x, bool by_tanh) {
    context->save_for_backward({x});
    context->saved_data["by_tanh"] = by_tanh;
    Tensor out = empty_in_panels(x);
    hs_gelu(floats(x), x.numel(), by_tanh, floats(out));
    return out;
  }

  static variable_list backward(AutogradContext *context, variable_list gradients) {
    Tensor x = context->get_saved_variables()[0], d_out = gradients[0].contiguous(), d_x = torch::empty_like(x);
    hs_gelu_backward(floats(x), floats(d_out), x.numel(), context->saved_data["by_tanh"].toBool(), floats(d_x));
    return {d_x, Tensor()};
  }
};

struct DropoutAdd : Function<DropoutAdd> {
  static Tensor forward(AutogradContext *context, const Tensor &x, const Tensor &residual, double share) {
    TORCH_CHECK(x.sizes() == residual.sizes(), "the residual has another shape");
    int64_t seed = torch::randint(int64_t(1) << 32, {1}, generator(), torch::kLong).item<int64_t>();
    context->saved_data["seed"] = seed;
    context->saved_data["share"] = share;
    Tensor out = empty_in_panels(x);
    hs_dropout(floats(x), floats(residual), x.numel(), share, seed, floats(out));
    return out;
  }

  static variable_list backward(AutogradContext *context, variable_list gradients) {
    Tensor d_out = gradients[0].contiguous(), d_x = torch::empty_like(d_out);
    hs_dropout(floats(d_out), nullptr, d_out.numel(), context->saved_data["share"].toDouble(),
               context->saved_data["seed"].toInt(), floats(d_x));
    return {d_x, d_out, Tensor()};
  }
};

} // namespace

const char *hs_version() { return TORCH_VERSION; }

int hs_threads() { return at::get_num_threads(); }

void hs_use_one_core() {
  at::get_num_threads(); // the first call on a thread sets its count, and would undo ours
  omp_set_num_threads(1);
}

char *hs_seed(uint64_t seed) {
  return guarded([&] {
    generator().set_current_seed(seed);
    torch::manual_seed(seed); // for a GPU
  });
}

char *hs_copy_in(void **out, const void *bytes, const int64_t *shape, int dimensions, int type) {
  return produce(out, [&] {
    Tensor t = torch::empty(torch::IntArrayRef(shape, dimensions), torch::ScalarType(type));
    at::parallel_for(0, t.nbytes(), 1 << 20, [&](int64_t first, int64_t end) {
      std::memcpy(static_cast<char *>(t.data_ptr()) + first, static_cast<const char *>(bytes) + first, end - first);
    });
    return t;
  });
}

char *hs_pack(void **out, void *weight) {
  return produce(out, [&] { return pack(tensor(weight)); });
}

char *hs_frozen_linear(void **out, void *x, void *packed, void *packed_transpose, void *bias, void *down, void *up) {
  return produce(out, [&] {
    return FrozenLinear::apply(tensor(x), tensor(packed), maybe(packed_transpose).value_or(torch::empty({0})),
                               tensor(bias), maybe(down), maybe(up));
  });
}

char *hs_int8_linear(void **out, void *x, void *weight, void *bias) {
  return produce(out, [&] { return Int8Linear::apply(tensor(x), tensor(weight), maybe(bias)); });
}

char *hs_span_attention(void **out, void *qkv, void *span_start, void *seen_start, void *seen, void *row_start,
                        int64_t heads, int causal) {
  return produce(out, [&] {
    return SpanAttention::apply(tensor(qkv), tensor(span_start), tensor(seen_start), tensor(seen), tensor(row_start),
                                heads, causal != 0);
  });
}

char *hs_fused_lstm(void **out, void *projected, void *recurrent, void *rows, void *start) {
  return produce(out, [&] { return Lstm::apply(tensor(projected), tensor(recurrent), tensor(rows), tensor(start)); });
}

char *hs_fused_gelu(void **out, void *x, int by_tanh) {
  return produce(out, [&] { return Gelu::apply(tensor(x), by_tanh != 0); });
}

char *hs_seeded_dropout(void **out, void *x, double share) {
  return produce(out, [&] {
    const Tensor &t = tensor(x);
    if (!t.is_cpu())
      return torch::dropout(t, share, true);
    return t * torch::empty_like(t).bernoulli_(1 - share, generator()).div_(1 - share);
  });
}

char *hs_dropout_add(void **out, void *x, void *residual, double share) {
  return produce(out, [&] { return DropoutAdd::apply(tensor(x), tensor(residual), share); });
}

char *hs_gradient_norm(double *norm, void **weights, int count) {
  return guarded([&] {
    std::vector<Tensor> squares;
    for (int i = 0; i < count; i++)
      if (const Tensor &gradient = tensor(weights[i]).grad(); gradient.defined())
        squares.push_back(gradient.reshape(-1).dot(gradient.reshape(-1)));
    *norm = squares.empty() ? 0 : std::sqrt(torch::stack(squares).sum().item<double>());
  });
}

char *hs_adamw(void *weight, void *mean, void *variance, double step, double rate, double decay, double divisor) {
  return guarded([&] {
    Tensor &w = tensor(weight);
    if (!w.grad().defined())
      return;
    torch::NoGradGuard no_gradient;
    at::_fused_adamw_({w}, {w.grad()}, {tensor(mean)}, {tensor(variance)}, {}, {torch::full({}, step, w.options())}, rate,
                      0.9, 0.999, decay, 1e-8, false, false, torch::full({}, divisor, w.options()));
    w.mutable_grad().reset();
  });
}
