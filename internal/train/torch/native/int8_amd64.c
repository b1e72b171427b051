// Shares the int8 matmul, and the quantisation of its operands, among the threads.
#include "shared.h"

hs_kernel_set hs_set;
const hs_loops *hs_loop;

int hs_use_kernels(const void *set, size_t size, int wide) {
  if (size != sizeof hs_set)
    return 0;
  memcpy(&hs_set, set, size);
  hs_loop = wide ? &hs_avx512_loops : &hs_avx2_loops;
  return 1;
}

size_t hs_packed_size(int64_t rows, int64_t depth) { return parts(rows, HS_PANEL) * parts(depth, GROUP) * sizeof(group); }

// Rounds at most HS_PANEL rows of at most GROUP columns, each row in a lane.
static void pack_piece(hs_matrix m, side of, group *to) {
  float turned[GROUP][HS_PANEL] __attribute__((aligned(64)));
  if (m.row_stride == 1 && m.rows == HS_PANEL && m.columns == GROUP) {
    for (int64_t k = 0; k < GROUP; k++)
      __builtin_prefetch(m.data + k * m.column_stride + 2 * HS_PANEL, 0, 2);
    quantise(m.data, m.column_stride, of, to);
    return;
  }
  int64_t whole = m.column_stride == 1 ? m.columns / HS_PANEL * HS_PANEL : 0;
  hs_loop->transpose(part_of(m, 0, HS_PANEL, 0, whole), 1, turned[0], HS_PANEL);
  memset(turned + whole, 0, (GROUP - whole) * sizeof turned[0]);
  for (int64_t k = whole; k < m.columns; k++)
    for (int64_t i = 0; i < m.rows; i++)
      turned[k][i] = m.data[i * m.row_stride + k * m.column_stride];
  quantise(turned[0], HS_PANEL, of, to);
}

// Each thread walks the matrix in the order in which it lies in memory, and has all the groups of a row that it sums.
static void pack(hs_matrix all, side of, group *packed, const float *down, int64_t rank, float *low) {
  int64_t groups = parts(all.columns, GROUP), panels = parts(all.rows, HS_PANEL), by_rows = all.column_stride == 1;
#pragma omp parallel for schedule(dynamic, by_rows ? 3 * groups : 48)
  for (int64_t piece = 0; piece < panels * groups; piece++) {
    int64_t panel = by_rows ? piece / groups : piece % panels, g = by_rows ? piece % groups : piece / panels;
    hs_matrix m = part_of(all, panel * HS_PANEL, HS_PANEL, g * GROUP, GROUP);
    pack_piece(m, of, packed + panel * groups + g);
    if (rank > 0)
      multiply(m, down + g * GROUP * rank, rank, rank, low + panel * HS_PANEL * rank, rank, g > 0);
  }
}

void hs_pack_inputs(hs_matrix inputs, void *packed, const float *down, int64_t rank, float *low) {
  pack(inputs, INPUTS, packed, down, rank, low);
}

void hs_pack_weights(hs_matrix weights, void *packed) { pack(weights, WEIGHTS, packed, NULL, 0, NULL); }

// A block's operands stay in L2. Its sums go through a tile, since rows of out lie pages apart and share cache sets.
enum { BLOCK_ROWS = 8 * HS_PANEL, BLOCK_COLUMNS = 6 * HS_PANEL };

AVX2 void hs_product_int8(const void *inputs, const void *weights, int64_t rows, int64_t outputs, int64_t depth,
                          hs_addend addend, float *out) {
  int64_t groups = parts(depth, GROUP), rank = addend.rank;
#pragma omp parallel for collapse(2) schedule(dynamic)
  for (int64_t first = 0; first < rows; first += BLOCK_ROWS)
    for (int64_t column = 0; column < outputs; column += BLOCK_COLUMNS) {
      int64_t width = least(BLOCK_COLUMNS, outputs - column);
      float tile[HS_PANEL][BLOCK_COLUMNS] __attribute__((aligned(64)));
      float bias[BLOCK_COLUMNS] = {0}, right[rank + 1][BLOCK_COLUMNS] __attribute__((aligned(64)));
      if (addend.bias)
        memcpy(bias, addend.bias + column, width * FLOAT);
      for (int64_t k = 0; k < rank; k++)
        memcpy(right[k], addend.right + k * outputs + column, width * FLOAT);
      for (int64_t row = first; row < least(first + BLOCK_ROWS, rows); row += HS_PANEL) {
        int64_t count = least(HS_PANEL, rows - row);
        for (int64_t i = 0; i < HS_PANEL; i++)
          UNROLLED for (int j = 0; j < BLOCK_COLUMNS; j += 8) {
            _mm256_store_ps(tile[i] + j, _mm256_loadu_ps(bias + j));
            if (j % HS_PANEL == 0)
              __builtin_prefetch(out + (row + i) * outputs + column + j, 1, 2);
          }
        multiply((hs_matrix){addend.left + row * rank, count, rank, rank, 1}, right[0], BLOCK_COLUMNS, width, tile[0],
                 BLOCK_COLUMNS, 1);
        add_matmul((const group *)inputs + row / HS_PANEL * groups, (const group *)weights + column / HS_PANEL * groups,
                   groups, parts(width, HS_PANEL), tile[0], BLOCK_COLUMNS);
        for (int64_t i = 0; i < count; i++)
          memcpy(out + (row + i) * outputs + column, tile[i], width * FLOAT);
      }
    }
}
