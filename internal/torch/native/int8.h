// The packed operands of the 8-bit matrix product.
#pragma once
#include "avx2.h"

enum { GROUP = 128 };

typedef struct {
  uint8_t values[TILE][GROUP];
  float scales[8];
} input_group;

typedef struct {
  int8_t values[GROUP / 4][HS_PANEL][4];
  // Sums start from these, which cancel the offset that makes inputs unsigned.
  int16_t starts[HS_PANEL][2];
  int32_t wide_starts[HS_PANEL];
  float scales[HS_PANEL];
} weight_group;
