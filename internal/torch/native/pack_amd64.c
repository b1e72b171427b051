// Rounds the operands of the 8-bit matrix product.
//
// Both operands are cut along their depth into groups of 128, and each group is
// turned by the same Hadamard matrix. That leaves every dot product as it was and
// spreads a transformer's few very large activations over the whole group.
//
// With AVX2, sums stay in 16 bits. A lane adds up half a group, and the scales bound the
// length of each half, so by Cauchy-Schwarz the true sum fits whatever the input.
// Partial sums may wrap around, which does no harm.
#include "int8.h"
#include <math.h>

enum { VECTORS = GROUP / 8, INPUT_OFFSET = 128 };

// Rounding adds at most 4 to a length, and (184 + 4) × (170 + 4) < 2^15.
// The peaks keep vpmaddubsw from saturating: 2 × 255 × 63 < 2^15.
static const float INPUT_LENGTH = 184, INPUT_PEAK = 127, WEIGHT_LENGTH = 170, WEIGHT_PEAK = 63;

size_t hs_packed_inputs_size(int64_t rows, int64_t depth) {
  return parts(rows, TILE) * parts(depth, GROUP) * sizeof(input_group);
}

size_t hs_packed_weights_size(int64_t rows, int64_t depth) {
  return parts(rows, HS_PANEL) * parts(depth, GROUP) * sizeof(weight_group);
}

// Copies eight rows of eight, which lie stride apart, into eight columns.
INLINE void transpose(const float *from, int64_t stride, float *to) {
  UNROLLED for (int half = 0; half < 8; half += 4) {
    __m256 r[4];
    UNROLLED for (int k = 0; k < 4; k++) r[k] = _mm256_loadu2_m128(from + (k + 4) * stride + half, from + k * stride + half);
    __m256 a = _mm256_unpacklo_ps(r[0], r[1]), b = _mm256_unpacklo_ps(r[2], r[3]);
    __m256 c = _mm256_unpackhi_ps(r[0], r[1]), d = _mm256_unpackhi_ps(r[2], r[3]);
    _mm256_storeu_ps(to + half * GROUP, _mm256_shuffle_ps(a, b, 0x44));
    _mm256_storeu_ps(to + (half + 1) * GROUP, _mm256_shuffle_ps(a, b, 0xee));
    _mm256_storeu_ps(to + (half + 2) * GROUP, _mm256_shuffle_ps(c, d, 0x44));
    _mm256_storeu_ps(to + (half + 3) * GROUP, _mm256_shuffle_ps(c, d, 0xee));
  }
}

// Copies one group of HS_PANEL rows, with zeros beyond the matrix.
AVX2 static void gather(hs_matrix m, int64_t row, int64_t group, float out[HS_PANEL][GROUP]) {
  int64_t rows = least(HS_PANEL, m.rows - row), depth = least(GROUP, m.columns - group * GROUP);
  const float *from = m.data + row * m.row_stride + group * GROUP * m.column_stride;
  if (rows < HS_PANEL || depth < GROUP)
    memset(out, 0, sizeof(float) * HS_PANEL * GROUP);
  if (m.column_stride == 1) {
    for (int64_t i = 0; i < rows; i++)
      memcpy(out[i], from + i * m.row_stride, depth * sizeof(float));
    return;
  }
  int64_t k = 0;
  for (; m.row_stride == 1 && rows == HS_PANEL && k + 8 <= depth; k += 8) {
    UNROLLED for (int ahead = 0; ahead < 8; ahead++) __builtin_prefetch(from + (k + ahead) * m.column_stride + 2 * HS_PANEL, 0, 2);
    UNROLLED for (int i = 0; i < HS_PANEL; i += 8) transpose(from + k * m.column_stride + i, m.column_stride, &out[i][k]);
  }
  for (; k < depth; k++)
    for (int64_t i = 0; i < rows; i++)
      out[i][k] = from[i * m.row_stride + k * m.column_stride];
}

INLINE void turn(const float *group, __m256 v[VECTORS]) {
  // Arbitrary signs first, or a group with a large mean would end in one number.
  static const uint8_t flips[VECTORS] = {0x6a, 0x09, 0xe6, 0x67, 0xf3, 0xbc, 0xc9, 0x08,
                                         0xb2, 0xfb, 0x13, 0x66, 0xea, 0x95, 0x7d, 0x3e};
  UNROLLED for (int i = 0; i < VECTORS; i++) {
#define SIGN(bit) (flips[i] >> bit & 1 ? -1.f : 1.f)
    __m256 x = _mm256_loadu_ps(group + 8 * i) *
               _mm256_setr_ps(SIGN(0), SIGN(1), SIGN(2), SIGN(3), SIGN(4), SIGN(5), SIGN(6), SIGN(7));
    x = _mm256_fmadd_ps(x, _mm256_setr_ps(1, -1, 1, -1, 1, -1, 1, -1), _mm256_permute_ps(x, 0xb1));
    x = _mm256_fmadd_ps(x, _mm256_setr_ps(1, 1, -1, -1, 1, 1, -1, -1), _mm256_permute_ps(x, 0x4e));
    v[i] = _mm256_fmadd_ps(x, _mm256_setr_ps(1, 1, 1, 1, -1, -1, -1, -1), _mm256_permute2f128_ps(x, x, 1));
  }
  UNROLLED for (int step = 1; step < VECTORS; step *= 2) {
    UNROLLED for (int i = 0; i < VECTORS; i++) {
      if (i & step)
        continue;
      __m256 sum = v[i] + v[i + step];
      v[i + step] = v[i] - v[i + step];
      v[i] = sum;
    }
  }
}

INLINE float largest(__m256 x) {
  x = _mm256_max_ps(x, _mm256_permute2f128_ps(x, x, 1));
  x = _mm256_max_ps(x, _mm256_permute_ps(x, 0x4e));
  return _mm256_max_ps(x, _mm256_permute_ps(x, 0xb1))[0];
}

// Turns and rounds a group, and returns its scale, which is NaN where a number is.
INLINE float quantise(const float *group, float length, float peak, __m256i bytes[4]) {
  __m256 v[VECTORS], squares = _mm256_setzero_ps(), peaks = squares;
  turn(group, v);
  UNROLLED for (int i = 0; i < VECTORS; i++) {
    squares = _mm256_fmadd_ps(v[i], v[i], squares);
    peaks = _mm256_max_ps(peaks, _mm256_andnot_ps(_mm256_set1_ps(-0.f), v[i]));
  }
  squares += _mm256_permute_ps(squares, 0xb1);
  squares += _mm256_permute2f128_ps(squares, squares, 1); // each lane has its half's sum
  float by_length = sqrtf(largest(squares)) / length, by_peak = largest(peaks) / peak;
  float scale = by_peak > by_length ? by_peak : by_length;
  float inverse = scale > 1e-18f ? 1 / scale : 0; // below that, squares underflow
  UNROLLED for (int i = 0; i < 4; i++) {
#define ROUNDED(j) _mm256_cvtps_epi32(v[4 * i + j] * inverse)
    bytes[i] = _mm256_packs_epi16(_mm256_packs_epi32(ROUNDED(0), ROUNDED(1)),
                                  _mm256_packs_epi32(ROUNDED(2), ROUNDED(3)));
  }
  return scale;
}

AVX2 static void pack_input_rows(hs_matrix inputs, int64_t first, int64_t group, input_group *packed) {
  int64_t groups = parts(inputs.columns, GROUP), padded = parts(inputs.rows, TILE) * TILE;
  float rows[HS_PANEL][GROUP] __attribute__((aligned(32)));
  if (first < inputs.rows)
    gather(inputs, first, group, rows);
  else
    memset(rows, 0, sizeof rows);
  for (int64_t row = first; row < least(first + HS_PANEL, padded); row++) {
    input_group *to = packed + row / TILE * groups + group;
    __m256i bytes[4];
    to->scales[row % TILE] = quantise(rows[row - first], INPUT_LENGTH, INPUT_PEAK, bytes);
    for (int i = 0; i < 4; i++)
      _mm256_storeu_si256((__m256i *)to->values[row % TILE] + i,
                          _mm256_xor_si256(bytes[i], _mm256_set1_epi8((char)INPUT_OFFSET)));
  }
}

AVX2 static void pack_weight_rows(hs_matrix weights, int64_t first, int64_t group, weight_group *to) {
  float rows[HS_PANEL][GROUP] __attribute__((aligned(32)));
  gather(weights, first, group, rows);
  for (int i = 0; i < HS_PANEL; i++) {
    __m256i bytes[4];
    to->scales[i] = quantise(rows[i], WEIGHT_LENGTH, WEIGHT_PEAK, bytes) / GROUP; // two turns scale by GROUP
    UNROLLED for (int k = 0; k < GROUP / 4; k++) memcpy(to->values[k][i], (int8_t *)bytes + 4 * k, 4);
  }
  for (int half = 0; half < 2; half++) {
    __m256i sums = _mm256_setzero_si256();
    for (int k = 0; k < GROUP / 4; k++)
      sums = _mm256_add_epi16(sums, _mm256_maddubs_epi16(_mm256_set1_epi8(1), _mm256_loadu_si256((__m256i *)to->values[k] + half)));
    __m256i offset = _mm256_set1_epi16(-INPUT_OFFSET);
    _mm256_storeu_si256((__m256i *)to->starts + half, _mm256_mullo_epi16(sums, offset));
    _mm256_storeu_si256((__m256i *)to->wide_starts + half, _mm256_madd_epi16(sums, offset));
  }
}

// Packing walks a matrix in the order in which it lies in memory.
static void locate(hs_matrix m, int64_t piece, int64_t panels, int64_t groups, int64_t *panel, int64_t *group) {
  *panel = m.column_stride == 1 ? piece / groups : piece % panels;
  *group = m.column_stride == 1 ? piece % groups : piece / panels;
}

void hs_pack_inputs(hs_matrix inputs, void *packed) {
  int64_t groups = parts(inputs.columns, GROUP), panels = parts(parts(inputs.rows, TILE) * TILE, HS_PANEL);
#pragma omp parallel for schedule(dynamic, 48)
  for (int64_t piece = 0; piece < panels * groups; piece++) {
    int64_t panel, group;
    locate(inputs, piece, panels, groups, &panel, &group);
    pack_input_rows(inputs, panel * HS_PANEL, group, packed);
  }
}

void hs_pack_weights(hs_matrix weights, void *packed) {
  int64_t groups = parts(weights.columns, GROUP), panels = parts(weights.rows, HS_PANEL);
#pragma omp parallel for schedule(dynamic, 48)
  for (int64_t piece = 0; piece < panels * groups; piece++) {
    int64_t panel, group;
    locate(weights, piece, panels, groups, &panel, &group);
    pack_weight_rows(weights, panel * HS_PANEL, group, (weight_group *)packed + panel * groups + group);
  }
}
