// What gotch does not wrap: the kernels as differentiable operations, and a few
// calls that libtorch gained after 2.1. A tensor is gotch's: a torch::Tensor *.
// Every function that can fail returns a message for the caller to free, or null.
#pragma once
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

const char *hs_version(void);
int hs_threads(void);
void hs_use_one_core(void);
char *hs_seed(uint64_t seed);
char *hs_copy_in(void **out, const void *bytes, const int64_t *shape, int dimensions, int type);

char *hs_pack(void **out, void *weight);
char *hs_frozen_linear(void **out, void *x, void *packed, void *packed_transpose, void *bias, void *down, void *up);
char *hs_int8_linear(void **out, void *x, void *weight, void *bias);
char *hs_span_attention(void **out, void *qkv, void *span_start, void *seen_start, void *seen, void *row_start,
                        int64_t heads, int causal);
char *hs_fused_lstm(void **out, void *projected, void *recurrent, void *rows, void *start);
char *hs_fused_gelu(void **out, void *x, int by_tanh);
char *hs_seeded_dropout(void **out, void *x, double share);
char *hs_dropout_add(void **out, void *x, void *residual, double share);

char *hs_gradient_norm(double *norm, void **weights, int count);
char *hs_adamw(void *weight, void *mean, void *variance, double step, double rate, double decay, double divisor);

#ifdef __cplusplus
}
#endif
