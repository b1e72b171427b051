// Shares the rounding of a matrix among the threads. Each walks it in the order in which it lies in memory.
#include "shared.h"

size_t hs_packed_inputs_size(int64_t rows, int64_t depth) {
  return parts(rows, TILE) * parts(depth, GROUP) * sizeof(input_group);
}

size_t hs_packed_weights_size(int64_t rows, int64_t depth) {
  return parts(rows, HS_PANEL) * parts(depth, GROUP) * sizeof(weight_group);
}

static void locate(hs_matrix m, int64_t piece, int64_t panels, int64_t groups, int64_t *row, int64_t *group) {
  *row = HS_PANEL * (m.column_stride == 1 ? piece / groups : piece % panels);
  *group = m.column_stride == 1 ? piece % groups : piece / panels;
}

void hs_pack_inputs(hs_matrix inputs, void *packed, const float *down, int64_t rank, float *low) {
  int64_t groups = parts(inputs.columns, GROUP), panels = parts(inputs.rows, HS_PANEL);
  hs_clear_last_tile(packed, inputs.rows, groups);
  // Three panels are whole tiles, and one thread has all the groups of a row that it sums.
#pragma omp parallel for schedule(dynamic, inputs.column_stride == 1 ? 3 * groups : 48)
  for (int64_t piece = 0; piece < panels * groups; piece++) {
    int64_t row, group;
    locate(inputs, piece, panels, groups, &row, &group);
    hs_matrix m = part_of(inputs, row, HS_PANEL, group * GROUP, GROUP);
    hs_loop->pack_inputs(m, (input_group *)packed + group, row, groups);
    if (rank > 0)
      hs_loop->multiply(m, down + group * GROUP * rank, rank, rank, low + row * rank, rank, group > 0);
  }
}

// Returns the piece of weights + left · right that m is of the weights. The product is rounded
// before it is added, as libtorch's is.
AVX2 static hs_matrix merge(hs_matrix m, hs_matrix left, const float *right, int64_t stride, float *merged) {
  hs_loop->multiply(left, right, stride, m.columns, merged, GROUP, 0);
  for (int64_t i = 0; i < m.rows; i++)
    for (int64_t k = 0; k < m.columns; k += 8) {
      float *to = merged + i * GROUP + k;
      __builtin_prefetch(m.data + i * m.row_stride + k + GROUP, 0, 2);
      _mm256_storeu_ps(to, _mm256_loadu_ps(to) + _mm256_loadu_ps(m.data + i * m.row_stride + k));
    }
  return (hs_matrix){merged, m.rows, m.columns, GROUP, 1};
}

void hs_pack_weights(hs_matrix weights, hs_addend adapter, void *packed) {
  int64_t groups = parts(weights.columns, GROUP), panels = parts(weights.rows, HS_PANEL), rank = adapter.rank;
#pragma omp parallel for schedule(dynamic, 48)
  for (int64_t piece = 0; piece < panels * groups; piece++) {
    int64_t row, group;
    locate(weights, piece, panels, groups, &row, &group);
    hs_matrix m = part_of(weights, row, HS_PANEL, group * GROUP, GROUP);
    float merged[HS_PANEL * GROUP] __attribute__((aligned(64)));
    if (rank > 0)
      m = merge(m, (hs_matrix){adapter.left + row * rank, m.rows, rank, rank, 1}, adapter.right + group * GROUP,
                weights.columns, merged);
    hs_loop->pack_weights(m, (weight_group *)packed + row / HS_PANEL * groups + group);
  }
}
