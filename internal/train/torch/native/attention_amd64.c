// Attention that computes only the blocks that a tree mask leaves open.
//
// Scores are held as [keys, queries], so the softmax runs down the columns and
// only a block of queries ever needs transposing.
#include "shared.h"
#include <stdlib.h>

enum { QUERIES = 2 * HS_PANEL };

// One head's view of up to QUERIES tokens of a span.
typedef struct {
  hs_spans spans;
  int64_t span, first, count, padded, keys, stride;
  const float *q, *k, *v;
  float *turned, *weights, *d_scores;
} block;

// The keys of one seen span: where they are, and where their scores are.
typedef struct {
  int64_t index, first, count, offset;
} key_run;

static inline int next_run(const block *b, key_run *run) {
  const hs_spans *s = &b->spans;
  int64_t at = s->seen_start[b->span] + run->index++;
  if (at == s->seen_start[b->span + 1])
    return 0;
  int64_t seen = s->seen[at];
  run->offset += run->count;
  run->first = s->span_start[seen];
  run->count = (s->causal && seen == b->span ? b->first + b->count : s->span_start[seen + 1]) - run->first;
  return 1;
}

// scores [keys, queries] = of_keys · of_queriesᵀ × scale
static void match(block *b, const float *of_keys, const float *of_queries, int64_t query_stride,
                       float scale, float *scores) {
  int64_t width = b->spans.head_width;
  hs_loop->transpose((hs_matrix){of_queries + b->first * query_stride, b->count, width, query_stride, 1}, scale,
                     b->turned, QUERIES);
  key_run run = {0};
  while (next_run(b, &run))
    multiply((hs_matrix){of_keys + run.first * b->stride, run.count, width, b->stride, 1}, b->turned,
             QUERIES, b->padded, scores + run.offset * QUERIES, QUERIES, 0);
  b->keys = run.offset + run.count;
}

// to_queries = scoresᵀ · of_keys
static void collect(const block *b, const float *scores, const float *of_keys, float *to_queries, int64_t stride) {
  for (key_run run = {0}; next_run(b, &run);)
    multiply((hs_matrix){scores + run.offset * QUERIES, b->count, run.count, 1, QUERIES},
             of_keys + run.first * b->stride, b->stride, b->spans.head_width,
             to_queries + b->first * stride, stride, run.offset > 0);
}

// to_keys += scores · of_queries
static void spread(const block *b, const float *scores, const float *of_queries, int64_t stride, float *to_keys) {
  for (key_run run = {0}; next_run(b, &run);)
    multiply((hs_matrix){scores + run.offset * QUERIES, run.count, b->count, QUERIES, 1},
             of_queries + b->first * stride, stride, b->spans.head_width,
             to_keys + run.first * b->stride, b->stride, 1);
}

static void weigh(block *b) {
  match(b, b->k, b->q, b->stride, 1 / sqrtf(b->spans.head_width), b->weights);
  for (int64_t key = 1; b->spans.causal && key < b->count; key++)
    for (int64_t query = 0; query < key; query++)
      b->weights[(b->keys - b->count + key) * QUERIES + query] = -INFINITY;
  for (int64_t lane = 0; lane < b->count; lane += HS_PANEL)
    softmax(b->weights + lane, b->keys, QUERIES);
}

AVX2 static void backward(block *b, const float *d_out, float *d_q) {
  int64_t width = b->stride / 3;
  match(b, b->v, d_out, width, 1 / sqrtf(b->spans.head_width), b->d_scores);
  for (int64_t lane = 0; lane < b->count; lane += 8) {
    int64_t end = b->keys * QUERIES;
    __m256 mean = _mm256_setzero_ps();
    for (int64_t at = lane; at < end; at += QUERIES)
      mean += _mm256_loadu_ps(b->weights + at) * _mm256_loadu_ps(b->d_scores + at);
    for (int64_t at = lane; at < end; at += QUERIES)
      _mm256_storeu_ps(b->d_scores + at, _mm256_loadu_ps(b->weights + at) * (_mm256_loadu_ps(b->d_scores + at) - mean));
  }
  collect(b, b->d_scores, b->k, d_q, b->stride);
  spread(b, b->d_scores, b->q, b->stride, d_q + width);
  spread(b, b->weights, d_out, width, d_q + 2 * width);
}

// Runs forward where d_out is null. One thread has a row's head, so none shares a sum.
static int attend_rows(hs_spans s, const float *qkv, const float *d_out, float *result) {
  int64_t width = s.heads * s.head_width;
  int enough_memory = 1;
#pragma omp parallel for collapse(2) schedule(dynamic) reduction(&& : enough_memory)
  for (int64_t row = 0; row < s.rows; row++)
    for (int64_t head = 0; head < s.heads; head++) {
      int64_t tokens = s.span_start[s.row_start[row + 1]] - s.span_start[s.row_start[row]];
      int64_t column = head * s.head_width;
      float *scratch = aligned_alloc(64, (s.head_width + 2 * tokens) * QUERIES * sizeof(float));
      if (!scratch) {
        enough_memory = 0;
        continue;
      }
      block b = {.spans = s, .stride = 3 * width, .turned = scratch};
      b.q = qkv + column, b.k = b.q + width, b.v = b.k + width;
      b.weights = scratch + s.head_width * QUERIES, b.d_scores = b.weights + tokens * QUERIES;
      for (b.span = s.row_start[row]; b.span < s.row_start[row + 1]; b.span++)
        for (b.first = s.span_start[b.span]; b.first < s.span_start[b.span + 1]; b.first += QUERIES) {
          b.count = least(QUERIES, s.span_start[b.span + 1] - b.first);
          b.padded = parts(b.count, HS_PANEL) * HS_PANEL;
          weigh(&b);
          if (d_out)
            backward(&b, d_out + column, result + column);
          else
            collect(&b, b.weights, b.v, result + column, width);
        }
      free(scratch);
    }
  return enough_memory;
}

int hs_attend(hs_spans spans, const float *qkv, float *out) { return attend_rows(spans, qkv, NULL, out); }

int hs_attend_backward(hs_spans spans, const float *qkv, const float *d_out, float *d_qkv) {
  return attend_rows(spans, qkv, d_out, d_qkv);
}
