// What the kernels share.
#pragma once
#include "kernels.h"
#include <immintrin.h>
#include <math.h>
#include <string.h>

// Only marked functions use AVX2, so the binary still starts without it.
#define AVX2 __attribute__((target("avx2,fma")))
#define UNROLLED _Pragma("GCC unroll 16")

// A tile of 6 by 16 results fills twelve of AVX2's sixteen registers.
enum { TILE = 6 };

static inline int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t parts(int64_t count, int64_t size) { return (count + size - 1) / size; }

static inline hs_matrix part_of(hs_matrix m, int64_t row, int64_t rows, int64_t column, int64_t columns) {
  return (hs_matrix){m.data + row * m.row_stride + column * m.column_stride, least(rows, m.rows - row),
                     least(columns, m.columns - column), m.row_stride, m.column_stride};
}

// The packed operands of the 8-bit product are cut along their depth into groups.
enum { GROUP = 128 };

typedef struct {
  uint8_t values[TILE][GROUP];
  float scales[8];
} input_group;

typedef struct {
  int8_t values[GROUP / 4][HS_PANEL][4];
  // Sums start from these, which cancel the offset that makes inputs unsigned.
  int16_t starts[HS_PANEL][2];
  int32_t wide_starts[HS_PANEL];
  float scales[HS_PANEL];
} weight_group;

// The loops that loops.h compiles for each width of vector. They run on the calling
// thread, give the same bits at both widths, and take widths that HS_PANEL divides.
typedef struct {
  // c (+)= a · b
  void (*multiply)(hs_matrix a, const float *b, int64_t b_stride, int64_t width, float *c, int64_t c_stride,
                   int accumulate);
  // out = aᵀ × scale. The columns up to a whole panel repeat the last.
  void (*transpose)(hs_matrix a, float scale, float *out, int64_t out_stride);
  void (*softmax_columns)(float *x, int64_t rows, int64_t columns, int64_t stride);
  void (*gelu)(const float *x, int64_t count, int by_tanh, float *out);
  void (*gelu_backward)(const float *x, const float *d_out, int64_t count, int by_tanh, float *d_x);
  // These round at most HS_PANEL rows of at most one GROUP. The inputs become the rows from
  // first on of a matrix with so many groups, whose first tile has this group at to.
  void (*pack_inputs)(hs_matrix inputs, input_group *to, int64_t first, int64_t groups);
  void (*pack_weights)(hs_matrix weights, weight_group *to);
} hs_loops;

extern const hs_loops hs_avx2_loops, hs_avx512_loops, *hs_loop;

// The product reads whole tiles, so the rows beyond the last must hold numbers.
static inline void hs_clear_last_tile(input_group *packed, int64_t rows, int64_t groups) {
  if (rows % TILE != 0)
    memset(packed + rows / TILE * groups, 0, groups * sizeof(input_group));
}
