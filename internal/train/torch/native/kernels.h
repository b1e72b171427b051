// The CPU operations of training, built on the kernels of package kernel. They need
// AVX2 and FMA, and know nothing of libtorch.
// Each output number is summed in a fixed order, whatever the thread count and
// whatever else is in the batch.
#pragma once
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Every width that a float product writes is a multiple of this.
enum { HS_PANEL = 16 };

// A matrix of floats with any strides, so that a transpose costs nothing.
typedef struct {
  const float *data;
  int64_t rows, columns, row_stride, column_stride;
} hs_matrix;

// Float terms that an int8 matmul starts from; either may be absent.
typedef struct {
  const float *bias;  // [outputs]
  const float *left;  // [rows, rank]
  const float *right; // [rank, outputs]
  int64_t rank;
} hs_addend;

// Weak, so that the glue links on processors for which no kernel is built.
#define HS_KERNEL __attribute__((weak))

// Call this first, with a kernel.ForC, and with wide set for AVX-512. It returns 0 if the size is not the one that C expects.
HS_KERNEL int hs_use_kernels(const void *set, size_t size, int wide);

HS_KERNEL size_t hs_packed_size(int64_t rows, int64_t depth);
// Where rank is not 0, this also gives low = inputs · down, while the inputs are in the cache.
HS_KERNEL void hs_pack_inputs(hs_matrix inputs, void *packed, const float *down, int64_t rank, float *low);
HS_KERNEL void hs_pack_weights(hs_matrix weights, void *packed);
// out [rows, outputs] = inputs [rows, depth] · weights [outputs, depth]ᵀ + addend
HS_KERNEL void hs_product_int8(const void *inputs, const void *weights, int64_t rows, int64_t outputs,
                     int64_t depth, hs_addend addend, float *out);

// out = a · b, for a flat a and a wide b.
HS_KERNEL void hs_product_flat(hs_matrix a, const float *b, int64_t width, float *out);

// Which tokens attend to which. A span is a run of tokens that see the same spans.
typedef struct {
  const int64_t *span_start; // [spans + 1], in tokens
  const int64_t *seen_start; // [spans + 1], into seen
  const int64_t *seen;       // the spans that each one sees, itself last
  const int64_t *row_start;  // [rows + 1], in spans; no span sees outside its row
  int64_t rows, heads, head_width;
  int causal;
} hs_spans;

// qkv is [tokens, 3 × width]. The result is [tokens, width], or given that one's gradient d_out, the gradient of qkv.
// It returns 0 when out of memory.
HS_KERNEL int hs_attend(hs_spans spans, const float *qkv, const float *d_out, float *result);

// Tokens in the order of time, and within a step from the longest sequence down.
typedef struct {
  const int64_t *rows;  // [tokens], into the projected inputs
  const int64_t *start; // [steps + 1], in tokens
  int64_t steps, width;
} hs_steps;

// gates is [tokens, 4 × width], in PyTorch's order; transpose is that of the recurrent weight.
HS_KERNEL void hs_lstm(hs_steps steps, const float *projected, const float *transpose, float *gates, float *cells, float *states);
// It adds to d_states, and takes d_cells [sequences, width] as zeros.
HS_KERNEL void hs_lstm_backward(hs_steps steps, const float *recurrent, const float *gates, const float *cells,
                                float *d_states, float *d_cells, float *d_gates);

// The element-wise kernels take a count that is a multiple of HS_PANEL.
// GELU by the error function or, as GPT has it, by tanh.
HS_KERNEL void hs_gelu(const float *x, int64_t count, int by_tanh, float *out);
HS_KERNEL void hs_gelu_backward(const float *x, const float *d_out, int64_t count, int by_tanh, float *d_x);

// out = dropout(x) + residual, which may be null. The seed alone decides what is dropped.
HS_KERNEL void hs_dropout(const float *x, const float *residual, int64_t count, float share, uint32_t seed, float *out);

#ifdef __cplusplus
}
#endif
