// What the kernels share.
#pragma once
#include "generated.h"
#include <immintrin.h>
#include <math.h>
#include <string.h>

// Only marked functions use AVX2, so the binary still starts without it.
#define AVX2 __attribute__((target("avx2,fma")))
#define UNROLLED _Pragma("GCC unroll 16")

static inline int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t parts(int64_t count, int64_t size) { return (count + size - 1) / size; }

static inline hs_matrix part_of(hs_matrix m, int64_t row, int64_t rows, int64_t column, int64_t columns) {
  return (hs_matrix){m.data + row * m.row_stride + column * m.column_stride, least(rows, m.rows - row),
                     least(columns, m.columns - column), m.row_stride, m.column_stride};
}

// The loops that loops.h compiles for each width of vector. They run on the calling
// thread, and take widths that HS_PANEL divides.
typedef struct {
  // out = aᵀ × scale. The columns up to a whole panel repeat the last.
  void (*transpose)(hs_matrix a, float scale, float *out, int64_t out_stride);
  void (*gelu_backward)(const float *x, const float *d_out, int64_t count, int by_tanh, float *d_x);
} hs_loops;

extern const hs_loops hs_avx2_loops, hs_avx512_loops, *hs_loop;
