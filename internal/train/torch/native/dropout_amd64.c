// Dropout whose mask is a hash of the position, so that none is stored.
#include "shared.h"

typedef uint32_t words __attribute__((vector_size(32)));

AVX2 static inline words mix(words x) {
  x = (x ^ x >> 16) * 0x7feb352du;
  x = (x ^ x >> 15) * 0x846ca68bu;
  return x ^ x >> 16;
}

AVX2 void hs_dropout(const float *x, const float *residual, int64_t count, float share, uint32_t seed, float *out) {
  const uint32_t limit = (uint32_t)(share * 4294967296.0);
  const float scale = 1 / (1 - share);
#pragma omp parallel for schedule(dynamic, 8192)
  for (int64_t i = 0; i < count; i += 8) {
    words draw = mix(mix((words){0, 1, 2, 3, 4, 5, 6, 7} + (uint32_t)i) ^ seed);
    __m256 kept = _mm256_and_ps(_mm256_loadu_ps(x + i) * scale, (__m256)(draw >= limit));
    if (residual)
      kept += _mm256_loadu_ps(residual + i);
    _mm256_storeu_ps(out + i, kept);
  }
}
