// Shares float work among the threads: products with one short side, which BLAS
// libraries run far below their peak, and GELU.
#include "shared.h"

void hs_product_flat(hs_matrix a, const float *b, int64_t width, float *out) {
  // Few rows of b at a time: they lie a page or more apart and share cache sets.
  enum { COLUMNS = 384, DEPTH = 8, STRIP = 64 };
#pragma omp parallel for schedule(dynamic)
  for (int64_t first = 0; first < width; first += COLUMNS)
    for (int64_t k = 0; k < a.columns; k += DEPTH)
      for (int64_t column = first; column < least(first + COLUMNS, width); column += STRIP) {
        for (int64_t ahead = k + DEPTH; ahead < least(k + 2 * DEPTH, a.columns); ahead++)
          UNROLLED for (int i = 0; i < STRIP; i += HS_PANEL) __builtin_prefetch(b + ahead * width + column + i, 0, 2);
        multiply(part_of(a, 0, a.rows, k, DEPTH), b + k * width + column, width, least(STRIP, width - column),
                 out + column, width, k > 0);
      }
}

enum { RUN = 1 << 15 };

void hs_gelu(const float *x, int64_t count, int by_tanh, float *out) {
#pragma omp parallel for schedule(dynamic)
  for (int64_t i = 0; i < count; i += RUN)
    gelu(x + i, least(RUN, count - i), by_tanh, out + i);
}

void hs_gelu_backward(const float *x, const float *d_out, int64_t count, int by_tanh, float *d_x) {
#pragma omp parallel for schedule(dynamic)
  for (int64_t i = 0; i < count; i += RUN)
    hs_loop->gelu_backward(x + i, d_out + i, least(RUN, count - i), by_tanh, d_x + i);
}
