// The loops that only training needs, compiled for each width of vector under the name LOOPS.
// None sums across lanes, which is why the width does not change a bit.
#include "lanes.h"

TARGET static void transpose(hs_matrix a, float scale, float *out, int64_t out_stride) {
  for (int64_t row = 0; row < parts(a.rows, HS_PANEL) * HS_PANEL; row += LANES)
    for (int64_t column = 0; column < a.columns; column += LANES) {
      floats v[LANES];
      load_columns(a.data + least(row, a.rows - 1) * a.row_stride + column, a.rows - row, a.row_stride, v);
      UNROLLED for (int i = 0; i < LANES; i++) store(out + (column + i) * out_stride + row, v[i] * scale);
    }
}

// Returns Φ(x), of which GELU is x Φ(x), and sets density to Φ'(x).
INLINE floats normal(floats x, int by_tanh, floats *density) {
  if (by_tanh) {
    const float twice_root = 1.59576912f; // 2 √(2/π); (1 + tanh u) / 2 is the sigmoid of 2u
    floats sigmoid = 1.f / (1.f + exponential(-twice_root * x * (1.f + 0.044715f * x * x)));
    *density = sigmoid * (1.f - sigmoid) * twice_root * (1.f + 3 * 0.044715f * x * x);
    return sigmoid;
  }
  // Abramowitz and Stegun 26.2.17, good to 7.5e-8.
  *density = 0.398942280f * exponential(-0.5f * x * x);
  floats t = 1.f / (1.f + 0.2316419f * magnitude(x));
  floats tail = *density * t * (0.319381530f + t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
  return choose((ints)x < 0, tail, 1.f - tail);
}

TARGET static void gelu_backward(const float *x, const float *d_out, int64_t count, int by_tanh, float *d_x) {
  for (int64_t i = 0; i < count; i += LANES) {
    floats density, input = load(x + i), share = normal(input, by_tanh, &density);
    store(d_x + i, load(d_out + i) * (share + input * density));
  }
}

const hs_loops LOOPS = {transpose, gelu_backward};
