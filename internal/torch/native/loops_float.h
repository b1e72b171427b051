// The float loops of attention and of the adapters; a part of loops.h.

INLINE void multiply_tile(const int rows, const int vectors, const float *a, int64_t row_stride, int64_t column_stride,
                          int64_t depth, const float *b, int64_t b_stride, float *c, int64_t c_stride, int accumulate) {
#define EACH UNROLLED for (int i = 0; i < rows; i++) UNROLLED for (int j = 0; j < vectors; j++)
  floats sums[TILE][4];
  EACH sums[i][j] = accumulate ? load(c + i * c_stride + j * LANES) : all(0);
  for (int64_t k = 0; k < depth; k++, a += column_stride, b += b_stride)
    EACH sums[i][j] = OP(fmadd_ps)(all(a[i * row_stride]), load(b + j * LANES), sums[i][j]);
  EACH store(c + i * c_stride + j * LANES, sums[i][j]);
}

INLINE void multiply_strip(const int vectors, hs_matrix a, const float *b, int64_t b_stride, float *c, int64_t c_stride,
                           int accumulate) {
#define ROWS(count)                                                                                            \
  case count:                                                                                                  \
    multiply_tile(count, vectors, a.data + row * a.row_stride, a.row_stride, a.column_stride, a.columns, b,    \
                  b_stride, c + row * c_stride, c_stride, accumulate);                                         \
    break;
  for (int64_t row = 0; row < a.rows; row += TILE)
    switch (least(TILE, a.rows - row)) { ROWS(1) ROWS(2) ROWS(3) ROWS(4) ROWS(5) ROWS(6) }
}

TARGET static void multiply(hs_matrix a, const float *b, int64_t b_stride, int64_t width, float *c, int64_t c_stride,
                            int accumulate) {
  int64_t column = 0;
#define STRIPS(vectors)                                        \
  for (; column + vectors * LANES <= width; column += vectors * LANES) \
  multiply_strip(vectors, a, b + column, b_stride, c + column, c_stride, accumulate)
#if LANES == 16
  STRIPS(4);
  STRIPS(2);
  STRIPS(1);
#else
  STRIPS(2);
#endif
}

TARGET static void transpose(hs_matrix a, float scale, float *out, int64_t out_stride) {
  for (int64_t row = 0; row < parts(a.rows, HS_PANEL) * HS_PANEL; row += LANES)
    for (int64_t column = 0; column < a.columns; column += LANES) {
      floats v[LANES];
      load_columns(a.data + least(row, a.rows - 1) * a.row_stride + column, a.rows - row, a.row_stride, v);
      UNROLLED for (int i = 0; i < LANES; i++) store(out + (column + i) * out_stride + row, v[i] * scale);
    }
}

TARGET static void softmax_columns(float *x, int64_t rows, int64_t columns, int64_t stride) {
  for (float *first = x; first < x + columns; first += LANES) {
    float *end = first + rows * stride;
    floats peak = all(-INFINITY), sum = all(0);
    for (float *at = first; at < end; at += stride)
      peak = OP(max_ps)(peak, load(at));
    for (float *at = first; at < end; at += stride) {
      floats weight = exponential(load(at) - peak);
      sum += weight;
      store(at, weight);
    }
    sum = 1.f / sum;
    for (float *at = first; at < end; at += stride)
      store(at, load(at) * sum);
  }
}
