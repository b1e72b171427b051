// Shares float work among the threads: products with one short side, which BLAS
// libraries run far below their peak, and GELU.
#include "shared.h"

void hs_product_flat(hs_matrix a, const float *b, int64_t width, float *out) {
  // Rows of b and of out lie pages apart and share cache sets. So few rows of b are read at a time,
  // and the sums stay in a tile until the end.
  enum { COLUMNS = 384, DEPTH = 8, STRIP = 64 };
#pragma omp parallel for collapse(2) schedule(dynamic)
  for (int64_t first = 0; first < width; first += COLUMNS)
    for (int64_t row = 0; row < a.rows; row += HS_PANEL) {
      float tile[HS_PANEL][COLUMNS + HS_PANEL] __attribute__((aligned(64)));
      int64_t columns = least(COLUMNS, width - first);
      for (int64_t k = 0; k < a.columns; k += DEPTH)
        for (int64_t column = 0; column < columns; column += STRIP) {
          const float *from = b + k * width + first + column;
          for (int64_t ahead = DEPTH; ahead < 2 * DEPTH; ahead++)
            UNROLLED for (int i = 0; i < STRIP; i += HS_PANEL) __builtin_prefetch(from + ahead * width + i, 0, 2);
          multiply(part_of(a, row, HS_PANEL, k, DEPTH), from, width, least(STRIP, columns - column), tile[0] + column,
                   COLUMNS + HS_PANEL, k > 0);
        }
      for (int64_t i = 0; i < least(HS_PANEL, a.rows - row); i++)
        memcpy(out + (row + i) * width + first, tile[i], columns * FLOAT);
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
