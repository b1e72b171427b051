// Float products with one short side, which BLAS libraries run far below their peak.
#include "avx2.h"

INLINE void multiply_tile(const int rows, const float *a, int64_t row_stride, int64_t column_stride,
                          int64_t depth, const float *b, int64_t b_stride, float *c, int64_t c_stride,
                          int accumulate) {
  __m256 low[TILE], high[TILE];
  UNROLLED for (int i = 0; i < rows; i++) {
    low[i] = accumulate ? _mm256_loadu_ps(c + i * c_stride) : _mm256_setzero_ps();
    high[i] = accumulate ? _mm256_loadu_ps(c + i * c_stride + 8) : _mm256_setzero_ps();
  }
  for (int64_t k = 0; k < depth; k++, a += column_stride, b += b_stride) {
    __m256 b_low = _mm256_loadu_ps(b), b_high = _mm256_loadu_ps(b + 8);
    UNROLLED for (int i = 0; i < rows; i++) {
      __m256 factor = _mm256_set1_ps(a[i * row_stride]);
      low[i] = _mm256_fmadd_ps(factor, b_low, low[i]);
      high[i] = _mm256_fmadd_ps(factor, b_high, high[i]);
    }
  }
  UNROLLED for (int i = 0; i < rows; i++) {
    _mm256_storeu_ps(c + i * c_stride, low[i]);
    _mm256_storeu_ps(c + i * c_stride + 8, high[i]);
  }
}

AVX2 void hs_multiply(hs_matrix a, const float *b, int64_t b_stride, int64_t width, float *c,
                      int64_t c_stride, int accumulate) {
#define ROWS(count)                                                                                  \
  case count:                                                                                        \
    multiply_tile(count, a.data + row * a.row_stride, a.row_stride, a.column_stride, a.columns,      \
                  b + column, b_stride, c + row * c_stride + column, c_stride, accumulate);          \
    break;
  for (int64_t column = 0; column < width; column += HS_PANEL)
    for (int64_t row = 0; row < a.rows; row += TILE)
      switch (least(TILE, a.rows - row)) { ROWS(1) ROWS(2) ROWS(3) ROWS(4) ROWS(5) ROWS(6) }
}

void hs_product_tall(hs_matrix a, const float *b, int64_t width, float *out) {
  enum { BLOCK = 8 * TILE };
#pragma omp parallel for schedule(dynamic)
  for (int64_t row = 0; row < a.rows; row += BLOCK) {
    hs_matrix block = a;
    block.data += row * a.row_stride;
    block.rows = least(BLOCK, a.rows - row);
    hs_multiply(block, b, width, width, out + row * width, width, 0);
  }
}

void hs_product_flat(hs_matrix a, const float *b, int64_t width, float *out) {
  // Few rows of b at a time: they lie a page or more apart and share cache sets.
  enum { COLUMNS = 384, DEPTH = 16 };
#pragma omp parallel for schedule(dynamic)
  for (int64_t column = 0; column < width; column += COLUMNS)
    for (int64_t k = 0; k < a.columns; k += DEPTH) {
      hs_matrix block = a;
      block.data += k * a.column_stride;
      block.columns = least(DEPTH, a.columns - k);
      hs_multiply(block, b + k * width + column, width, least(COLUMNS, width - column), out + column,
                  width, k > 0);
    }
}
