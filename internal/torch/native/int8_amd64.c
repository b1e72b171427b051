// The 8-bit matrix product. Its inner loop is two instructions for 32 products
// with AVX2, and one for 64 with AVX-512 VNNI.
#include "shared.h"

// In assembly, because compilers regroup these sums and run out of registers.
#define MULTIPLY_ADD(sum, inputs, weights)                                                           \
  __asm__("vpmaddubsw %3, %2, %1\n\tvpaddw %1, %0, %0" : "+x"(sum), "=&x"(product) : "x"(inputs), "x"(weights))

AVX2 static void add_groups(const input_group *a, const weight_group *b, int64_t groups, float tile[TILE][HS_PANEL]) {
  for (; groups > 0; groups--, a++, b++) {
    __m256i sums[TILE][2], product;
    UNROLLED for (int i = 0; i < TILE; i++) {
      sums[i][0] = _mm256_loadu_si256((const __m256i *)b->starts);
      sums[i][1] = _mm256_loadu_si256((const __m256i *)b->starts + 1);
    }
#pragma GCC unroll 4
    for (int k = 0; k < GROUP / 4; k++) {
      __m256i low = _mm256_loadu_si256((const __m256i *)b->values[k]);
      __m256i high = _mm256_loadu_si256((const __m256i *)b->values[k] + 1);
      UNROLLED for (int i = 0; i < TILE; i++) {
        __m256i four;
        __asm__ volatile("vpbroadcastd %1, %0" : "=x"(four) : "m"(*(const uint8_t(*)[4])(a->values[i] + 4 * k)));
        MULTIPLY_ADD(sums[i][0], four, low);
        MULTIPLY_ADD(sums[i][1], four, high);
      }
    }
    UNROLLED for (int i = 0; i < TILE; i++) {
      UNROLLED for (int half = 0; half < 2; half++) {
        __m256 sum = _mm256_cvtepi32_ps(_mm256_madd_epi16(sums[i][half], _mm256_set1_epi16(1)));
        float *to = tile[i] + 8 * half;
        _mm256_store_ps(to, _mm256_fmadd_ps(sum * _mm256_loadu_ps(b->scales + 8 * half),
                                            _mm256_set1_ps(a->scales[i]), _mm256_load_ps(to)));
      }
    }
    __asm__ volatile("" ::: "memory"); // the tile stays in memory; the registers are taken
  }
}

#define VNNI __attribute__((target("avx2,fma,avx512f,avx512vnni")))
#define EACH(i, j) UNROLLED for (int i = 0; i < TILE; i++) UNROLLED for (int j = 0; j < WIDE; j++)

// A tile of 6 by 64 results fills 24 of AVX-512's 32 registers.
enum { WIDE = 4 };

// tile = bias + left · right
VNNI static void start_wide(const float *bias, const float *left, int64_t rows, int64_t rank, __m512 right[][WIDE],
                            __m512 tile[TILE][WIDE]) {
  __m512 sums[TILE][WIDE];
  EACH(i, j) sums[i][j] = bias ? _mm512_loadu_ps(bias + j * HS_PANEL) : _mm512_setzero_ps();
  for (int64_t k = 0; k < rank; k++)
    EACH(i, j) sums[i][j] = _mm512_fmadd_ps(_mm512_set1_ps(left[least(i, rows - 1) * rank + k]), right[k][j], sums[i][j]);
  EACH(i, j) tile[i][j] = sums[i][j];
}

VNNI static void add_wide_groups(const input_group *a, const weight_group *b, int64_t groups, __m512 tile[TILE][WIDE]) {
  for (const input_group *end = a + groups; a < end; a++, b++) {
    __m512i sums[TILE][WIDE], weights[WIDE];
    EACH(i, j) sums[i][j] = _mm512_loadu_si512(b[j * groups].wide_starts);
#pragma GCC unroll 2
    for (int k = 0; k < GROUP / 4; k++) {
      UNROLLED for (int j = 0; j < WIDE; j++) weights[j] = _mm512_loadu_si512(b[j * groups].values[k]);
      UNROLLED for (int i = 0; i < TILE; i++) {
        __m512i four;
        __asm__ volatile("vpbroadcastd %1, %0" : "=v"(four) : "m"(*(const uint8_t(*)[4])(a->values[i] + 4 * k)));
        UNROLLED for (int j = 0; j < WIDE; j++) __asm__("vpdpbusd %2, %1, %0" : "+v"(sums[i][j]) : "v"(four), "v"(weights[j]));
      }
    }
    EACH(i, j) tile[i][j] = _mm512_fmadd_ps(_mm512_cvtepi32_ps(sums[i][j]) * _mm512_loadu_ps(b[j * groups].scales),
                                            _mm512_set1_ps(a->scales[i]), tile[i][j]);
    __asm__ volatile("" ::: "memory");
  }
}

typedef struct {
  const input_group *inputs;
  const weight_group *weights;
  int64_t rows, outputs, groups;
  hs_addend addend;
} product;

// Both of these write rows of results that lie stride apart, from out on.
AVX2 static void multiply_panel(const product *p, int64_t first_row, int64_t end_row, int64_t column,
                               float *out, int64_t stride) {
  int64_t width = least(HS_PANEL, p->outputs - column), rank = p->addend.rank;
  float bias[HS_PANEL] = {0}, tile[TILE][HS_PANEL] __attribute__((aligned(32)));
  float right[rank + 1][HS_PANEL];
  if (p->addend.bias)
    memcpy(bias, p->addend.bias + column, width * sizeof(float));
  for (int64_t k = 0; k < rank; k++)
    memcpy(right[k], p->addend.right + k * p->outputs + column, sizeof right[k]);
  for (int64_t row = first_row; row < end_row; row += TILE, out += TILE * stride) {
    int64_t rows = least(TILE, p->rows - row);
    for (int i = 0; i < TILE; i++) {
      memcpy(tile[i], bias, sizeof bias);
      __builtin_prefetch(out + i * stride, 1);
    }
    if (rank > 0)
      hs_loop->multiply((hs_matrix){p->addend.left + row * rank, rows, rank, rank, 1}, right[0], HS_PANEL,
                        HS_PANEL, tile[0], HS_PANEL, 1);
    add_groups(p->inputs + row / TILE * p->groups, p->weights + column / HS_PANEL * p->groups, p->groups, tile);
    for (int64_t i = 0; i < rows; i++) {
      if (width == HS_PANEL)
        memcpy(out + i * stride, tile[i], sizeof tile[i]);
      else
        memcpy(out + i * stride, tile[i], width * sizeof(float));
    }
  }
}

// The same sums as multiply_panel's, bit for bit, for four whole panels at once.
VNNI static void multiply_wide(const product *p, int64_t first_row, int64_t end_row, int64_t column,
                               float *out, int64_t stride) {
  const weight_group *weights = p->weights + column / HS_PANEL * p->groups;
  int64_t rank = p->addend.rank;
  __m512 right[rank + 1][WIDE], tile[TILE][WIDE];
  for (int64_t k = 0; k < rank; k++)
    memcpy(right[k], p->addend.right + k * p->outputs + column, sizeof right[k]);
  for (int64_t row = first_row; row < end_row; row += TILE, out += TILE * stride) {
    int64_t rows = least(TILE, p->rows - row);
    start_wide(p->addend.bias ? p->addend.bias + column : NULL, p->addend.left + row * rank, rows, rank, right, tile);
    EACH(i, j) __builtin_prefetch(out + i * stride + j * HS_PANEL, 1);
    add_wide_groups(p->inputs + row / TILE * p->groups, weights, p->groups, tile);
    for (int64_t i = 0; i < rows; i++)
      UNROLLED for (int j = 0; j < WIDE; j++) _mm512_storeu_ps(out + i * stride + j * HS_PANEL, tile[i][j]);
  }
}

const hs_loops *hs_loop = &hs_avx2_loops;

void hs_use_vnni(int use) { hs_loop = use ? &hs_avx512_loops : &hs_avx2_loops; }

// A block's operands stay in L2, and its results make whole tiles and groups of the next product's inputs.
enum { BLOCK_ROWS = TILE * HS_PANEL, BLOCK_COLUMNS = GROUP };

static void multiply_block(const product *p, int64_t row, int64_t first, float *out, int64_t stride) {
  int64_t column = first, end = least(first + BLOCK_COLUMNS, p->outputs), end_row = least(row + BLOCK_ROWS, p->rows);
  for (; hs_loop == &hs_avx512_loops && column + WIDE * HS_PANEL <= end; column += WIDE * HS_PANEL)
    multiply_wide(p, row, end_row, column, out + column - first, stride);
  for (; column < end; column += HS_PANEL)
    multiply_panel(p, row, end_row, column, out + column - first, stride);
}

void hs_product_int8(const void *inputs, const void *weights, int64_t rows, int64_t outputs,
                     int64_t depth, hs_addend addend, float *out) {
  product p = {inputs, weights, rows, outputs, parts(depth, GROUP), addend};
#pragma omp parallel for collapse(2) schedule(dynamic)
  for (int64_t column = 0; column < outputs; column += BLOCK_COLUMNS)
    for (int64_t row = 0; row < rows; row += BLOCK_ROWS)
      multiply_block(&p, row, column, out + row * outputs + column, outputs);
}

void hs_product_gelu(const void *inputs, const void *weights, int64_t rows, int64_t outputs,
                     int64_t depth, const float *bias, int by_tanh, void *packed) {
  product p = {inputs, weights, rows, outputs, parts(depth, GROUP), {bias}};
  int64_t groups = parts(outputs, GROUP);
  hs_clear_last_tile(packed, rows, groups);
#pragma omp parallel for collapse(2) schedule(dynamic)
  for (int64_t column = 0; column < outputs; column += BLOCK_COLUMNS)
    for (int64_t row = 0; row < rows; row += BLOCK_ROWS) {
      float block[BLOCK_ROWS * GROUP] __attribute__((aligned(64)));
      hs_matrix m = {block, least(BLOCK_ROWS, rows - row), least(GROUP, outputs - column), GROUP, 1};
      multiply_block(&p, row, column, block, GROUP);
      for (int64_t i = 0; i < m.rows; i++)
        hs_loop->gelu(block + i * GROUP, m.columns, by_tanh, block + i * GROUP);
      for (int64_t i = 0; i < m.rows; i += HS_PANEL)
        hs_loop->pack_inputs(part_of(m, i, HS_PANEL, 0, GROUP), (input_group *)packed + column / GROUP, row + i, groups);
    }
}
