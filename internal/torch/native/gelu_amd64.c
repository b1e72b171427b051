// GELU and its slope from one exponential each.
#include "avx2.h"

// Returns Φ(x), of which GELU is x Φ(x), and sets density to Φ'(x).
INLINE __m256 normal(__m256 x, int by_tanh, __m256 *density) {
  if (by_tanh) {
    const float twice_root = 1.59576912f; // 2 √(2/π); (1 + tanh u) / 2 is the sigmoid of 2u
    __m256 sigmoid = 1.f / (1.f + exp8(-twice_root * x * (1.f + 0.044715f * x * x)));
    *density = sigmoid * (1.f - sigmoid) * twice_root * (1.f + 3 * 0.044715f * x * x);
    return sigmoid;
  }
  // Abramowitz and Stegun 26.2.17, good to 7.5e-8.
  *density = 0.398942280f * exp8(-0.5f * x * x);
  __m256 t = 1.f / (1.f + 0.2316419f * _mm256_andnot_ps(_mm256_set1_ps(-0.f), x));
  __m256 tail = *density * t * (0.319381530f + t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
  return _mm256_blendv_ps(1.f - tail, tail, x);
}

AVX2 void hs_gelu(const float *x, int64_t count, int by_tanh, float *out) {
#pragma omp parallel for schedule(dynamic, 8192)
  for (int64_t i = 0; i < count; i += 8) {
    __m256 density, input = _mm256_loadu_ps(x + i);
    _mm256_storeu_ps(out + i, input * normal(input, by_tanh, &density));
  }
}

AVX2 void hs_gelu_backward(const float *x, const float *d_out, int64_t count, int by_tanh, float *d_x) {
#pragma omp parallel for schedule(dynamic, 8192)
  for (int64_t i = 0; i < count; i += 8) {
    __m256 density, input = _mm256_loadu_ps(x + i), share = normal(input, by_tanh, &density);
    _mm256_storeu_ps(d_x + i, _mm256_loadu_ps(d_out + i) * (share + input * density));
  }
}
