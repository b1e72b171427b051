// What the AVX2 kernels share.
#pragma once
#include "kernels.h"
#include <immintrin.h>
#include <string.h>

// Only marked functions use AVX2, so the binary still starts without it.
#define AVX2 __attribute__((target("avx2,fma")))
#define INLINE static inline __attribute__((always_inline)) AVX2
#define UNROLLED _Pragma("GCC unroll 16")

// A tile of 6 by 16 results fills twelve of the sixteen registers.
enum { TILE = 6 };

static inline int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t parts(int64_t count, int64_t size) { return (count + size - 1) / size; }

// c (+)= a · b on the calling thread; width is a multiple of HS_PANEL.
void hs_multiply(hs_matrix a, const float *b, int64_t b_stride, int64_t width, float *c,
                 int64_t c_stride, int accumulate);

// e^x to about 2e-7 of its value, and exactly 0 below -80, short of slow denormals.
INLINE __m256 exp8(__m256 x) {
  __m256 keep = _mm256_cmp_ps(x, _mm256_set1_ps(-80), _CMP_NLT_UQ);
  x = _mm256_min_ps(_mm256_set1_ps(80), _mm256_max_ps(_mm256_set1_ps(-80), x));
  __m256 n = _mm256_round_ps(x * 1.44269504f, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
  __m256 r = x - n * 0.693359375f + n * 2.12194440e-4f;
  __m256 series = r * (1.f / 720) + 1.f / 120;
  series = ((((series * r + 1.f / 24) * r + 1.f / 6) * r + 0.5f) * r + 1.f) * r + 1.f;
  __m256i power = _mm256_slli_epi32(_mm256_add_epi32(_mm256_cvtps_epi32(n), _mm256_set1_epi32(127)), 23);
  return _mm256_and_ps(series * _mm256_castsi256_ps(power), keep);
}
