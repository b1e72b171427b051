// Vectors of LANES floats: 8 with AVX2, or 16 with AVX-512.
#include "shared.h"

#if LANES == 16
#define TARGET __attribute__((target("avx2,fma,avx512f")))
#define OP(name) _mm512_##name
#define NEAREST _mm512_roundscale_ps
typedef __m512 floats;
#else
#define TARGET AVX2
#define OP(name) _mm256_##name
#define NEAREST _mm256_round_ps
typedef __m256 floats;
#endif
typedef int32_t ints __attribute__((vector_size(sizeof(floats))));
typedef uint32_t words __attribute__((vector_size(sizeof(floats))));

#define INLINE static inline __attribute__((always_inline)) TARGET

INLINE floats load(const float *from) { return OP(loadu_ps)(from); }
INLINE void store(float *to, floats x) { OP(storeu_ps)(to, x); }
INLINE floats all(float x) { return OP(set1_ps)(x); }
INLINE floats magnitude(floats x) { return (floats)((ints)x & INT32_MAX); }
INLINE floats choose(ints mask, floats set, floats unset) { return (floats)((mask & (ints)set) | (~mask & (ints)unset)); }

// e^x to about 2e-7 of its value, and exactly 0 below -80, short of slow denormals.
INLINE floats exponential(floats x) {
  ints vanishes = x < -80.f;
  x = OP(min_ps)(all(80), OP(max_ps)(all(-80), x));
  floats n = NEAREST(x * 1.44269504f, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
  floats r = x - n * 0.693359375f + n * 2.12194440e-4f;
  floats series = r * (1.f / 720) + 1.f / 120;
  series = ((((series * r + 1.f / 24) * r + 1.f / 6) * r + 0.5f) * r + 1.f) * r + 1.f;
  floats power = (floats)(((words)OP(cvtps_epi32)(n) + 127) << 23);
  return (floats)((ints)(series * power) & ~vanishes);
}

// Transposes a square of LANES vectors.
INLINE void transpose_square(floats v[LANES]) {
  floats t[LANES];
  UNROLLED for (int i = 0; i < LANES; i += 4) {
    floats a = OP(unpacklo_ps)(v[i], v[i + 1]), b = OP(unpacklo_ps)(v[i + 2], v[i + 3]);
    floats c = OP(unpackhi_ps)(v[i], v[i + 1]), d = OP(unpackhi_ps)(v[i + 2], v[i + 3]);
    t[i] = OP(shuffle_ps)(a, b, 0x44), t[i + 1] = OP(shuffle_ps)(a, b, 0xee);
    t[i + 2] = OP(shuffle_ps)(c, d, 0x44), t[i + 3] = OP(shuffle_ps)(c, d, 0xee);
  }
  UNROLLED for (int i = 0; i < 4; i++) {
#if LANES == 16
    floats a = _mm512_shuffle_f32x4(t[i], t[i + 4], 0x88), b = _mm512_shuffle_f32x4(t[i + 8], t[i + 12], 0x88);
    floats c = _mm512_shuffle_f32x4(t[i], t[i + 4], 0xdd), d = _mm512_shuffle_f32x4(t[i + 8], t[i + 12], 0xdd);
    v[i] = _mm512_shuffle_f32x4(a, b, 0x88), v[i + 8] = _mm512_shuffle_f32x4(a, b, 0xdd);
    v[i + 4] = _mm512_shuffle_f32x4(c, d, 0x88), v[i + 12] = _mm512_shuffle_f32x4(c, d, 0xdd);
#else
    v[i] = _mm256_permute2f128_ps(t[i], t[i + 4], 0x20), v[i + 4] = _mm256_permute2f128_ps(t[i], t[i + 4], 0x31);
#endif
  }
}

// Loads LANES columns, each into a vector. Rows beyond the last repeat it.
INLINE void load_columns(const float *from, int64_t rows, int64_t stride, floats v[LANES]) {
  UNROLLED for (int i = 0; i < LANES; i++) {
    v[i] = load(from);
    __builtin_prefetch(from + GROUP, 0, 2);
    from += i + 1 < rows ? stride : 0;
  }
  transpose_square(v);
}
