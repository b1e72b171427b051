// Calls the kernels that reading uses too: the assembly of package kernel. The structs mirror those in kernel.go.
#pragma once
#include "kernels.h"

enum { GROUP = 128, FLOAT = sizeof(float) };

typedef struct {
  int8_t values[GROUP * HS_PANEL];
  float scales[HS_PANEL];
  int32_t starts[HS_PANEL];
} group;

// Inputs are the rows of a matmul's result, and weights its columns.
typedef enum { INPUTS, WEIGHTS } side;

typedef struct {
  float length, peak, factor;
  uint32_t flip;
} limits;

typedef struct {
  void (*call)(void *args, void *kernel);
  void *quantise, *matmul, *multiply, *softmax, *gelu, *tanh_gelu, *layer_norm;
  limits limits[2];
  float signs[GROUP];
} hs_kernel_set;

extern hs_kernel_set hs_set;

// Rounds GROUP rows of HS_PANEL numbers.
static inline void quantise(const float *from, int64_t stride, side of, group *to) {
  float scratch[GROUP * HS_PANEL] __attribute__((aligned(64)));
  struct {
    const float *from;
    int64_t stride;
    group *to;
    float *scratch, *signs;
    limits limits;
  } args = {from, FLOAT * stride, to, scratch, hs_set.signs, hs_set.limits[of]};
  hs_set.call(&args, hs_set.quantise);
}

// Adds to out the matmul of one panel of inputs with some panels of weights, and fetches the next panel meanwhile.
static inline void add_matmul(const group *inputs, const group *weights, int64_t groups, int64_t panels, float *out,
                              int64_t stride) {
  static const float no_bias[HS_PANEL];
  struct {
    const group *rows, *columns;
    int64_t groups, panels;
    float *out;
    int64_t row_stride, panel_stride;
    const float *bias;
    int64_t add;
    const group *ahead;
    int64_t ahead_step;
  } args = {inputs, weights, groups, panels, out, FLOAT * stride, FLOAT * HS_PANEL, no_bias, 1,
            inputs + groups, sizeof(group) / 32 / panels + 1};
  hs_set.call(&args, hs_set.matmul);
}

// out (+)= a · b, for a width that HS_PANEL divides.
static inline void multiply(hs_matrix a, const float *b, int64_t b_stride, int64_t width, float *out, int64_t out_stride,
                            int add) {
  struct {
    hs_matrix a;
    const float *b;
    int64_t b_stride, width;
    float *out;
    int64_t out_stride, add, near, far;
  } args = {{a.data, a.rows, a.columns, FLOAT * a.row_stride, FLOAT * a.column_stride}, b, FLOAT * b_stride, width,
            out, FLOAT * out_stride, add};
  if (a.columns > 0)
    hs_set.call(&args, hs_set.multiply);
}

// Replaces each lane of a panel by its softmax.
static inline void softmax(float *x, int64_t rows, int64_t stride) {
  struct {
    float *x;
    int64_t rows, stride;
    float to_powers_of_two;
  } args = {x, rows, FLOAT * stride, 1.44269504f};
  hs_set.call(&args, hs_set.softmax);
}

static inline void gelu(const float *x, int64_t count, int by_tanh, float *out) {
  struct {
    const float *x;
    float *out;
    int64_t count;
  } args = {x, out, count};
  hs_set.call(&args, by_tanh ? hs_set.tanh_gelu : hs_set.gelu);
}
