// One direction of an LSTM. A few sequences at a time go through all their steps, while their states are in cache.
#define LANES 8
#include "lanes.h"

enum { SEQUENCES = 24 };

INLINE __m256 sigmoid8(__m256 x) { return 1.f / (1.f + exponential(-x)); }
INLINE __m256 tanh8(__m256 x) { return 2.f * sigmoid8(2.f * x) - 1.f; }

// A first step has no cell before it.
INLINE __m256 earlier(const float *cell, int64_t j) { return cell ? load(cell + j) : _mm256_setzero_ps(); }

// How many sequences of the group that begins at first have this step.
static int64_t running(hs_steps s, int64_t step, int64_t first) {
  return step < s.steps ? least(SEQUENCES, s.start[step + 1] - s.start[step] - first) : 0;
}

INLINE void advance(int64_t width, float *gates, const float *cell_before, float *cell, float *state) {
  for (int64_t j = 0; j < width; j += 8) {
    __m256 in = sigmoid8(load(gates + j)), forget = sigmoid8(load(gates + width + j));
    __m256 candidate = tanh8(load(gates + 2 * width + j)), out = sigmoid8(load(gates + 3 * width + j));
    __m256 next = in * candidate + forget * earlier(cell_before, j);
    store(gates + j, in), store(gates + width + j, forget);
    store(gates + 2 * width + j, candidate), store(gates + 3 * width + j, out);
    store(cell + j, next), store(state + j, out * tanh8(next));
  }
}

AVX2 void hs_lstm(hs_steps s, const float *projected, const float *transpose, float *gates, float *cells, float *states) {
  const int64_t w = s.width;
#pragma omp parallel for schedule(dynamic)
  for (int64_t first = 0; first < s.start[1]; first += SEQUENCES)
    for (int64_t step = 0, count; (count = running(s, step, first)) > 0; step++) {
      int64_t at = s.start[step] + first, before = step ? s.start[step - 1] + first : 0;
      for (int64_t i = at; i < at + count; i++)
        memcpy(gates + i * 4 * w, projected + s.rows[i] * 4 * w, 4 * w * sizeof(float));
      if (step)
        multiply((hs_matrix){states + before * w, count, w, w, 1}, transpose, 4 * w, 4 * w, gates + at * 4 * w, 4 * w, 1);
      for (int64_t i = 0; i < count; i++)
        advance(w, gates + (at + i) * 4 * w, step ? cells + (before + i) * w : NULL, cells + (at + i) * w, states + (at + i) * w);
    }
}

// d_cell comes in from the later step, and goes out to the earlier one.
INLINE void retreat(int64_t width, const float *gates, const float *cell_before, const float *cell, const float *d_state,
                    float *d_cell, float *d_gates) {
  for (int64_t j = 0; j < width; j += 8) {
    __m256 in = load(gates + j), forget = load(gates + width + j);
    __m256 candidate = load(gates + 2 * width + j), out = load(gates + 3 * width + j);
    __m256 shown = tanh8(load(cell + j)), d_shown = load(d_state + j) * out;
    __m256 d = load(d_cell + j) + d_shown * (1.f - shown * shown);
    store(d_gates + j, d * candidate * in * (1.f - in));
    store(d_gates + width + j, d * earlier(cell_before, j) * forget * (1.f - forget));
    store(d_gates + 2 * width + j, d * in * (1.f - candidate * candidate));
    store(d_gates + 3 * width + j, d_shown * shown * (1.f - out));
    store(d_cell + j, d * forget);
  }
}

AVX2 void hs_lstm_backward(hs_steps s, const float *recurrent, const float *gates, const float *cells, float *d_states,
                           float *d_cells, float *d_gates) {
  const int64_t w = s.width;
#pragma omp parallel for schedule(dynamic)
  for (int64_t first = 0; first < s.start[1]; first += SEQUENCES)
    for (int64_t step = s.steps - 1; step >= 0; step--) {
      int64_t count = running(s, step, first), at = s.start[step] + first, before = step ? s.start[step - 1] + first : 0;
      for (int64_t i = 0; i < count; i++)
        retreat(w, gates + (at + i) * 4 * w, step ? cells + (before + i) * w : NULL, cells + (at + i) * w,
                d_states + (at + i) * w, d_cells + (first + i) * w, d_gates + (at + i) * 4 * w);
      if (step && count > 0)
        multiply((hs_matrix){d_gates + at * 4 * w, count, 4 * w, 4 * w, 1}, recurrent, w, w, d_states + before * w, w, 1);
    }
}
