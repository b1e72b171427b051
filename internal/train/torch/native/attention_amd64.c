// Attention that computes only the blocks that a tree mask leaves open.
//
// Scores are held as [keys, queries], so the softmax runs down the columns and
// only a block of queries ever needs transposing.
#include "shared.h"
#include <stdlib.h>

enum { QUERIES = 2 * HS_PANEL };

// One head's view of up to QUERIES tokens of a span. Tokens count from the row's first, which is origin.
typedef struct {
  hs_spans spans;
  int64_t origin, span, first, count, padded, keys, width;
  float *q, *k, *v, *turned, *weights, *d_scores;
} block;

// The keys of one seen span: where they are, and where their scores are.
typedef struct {
  int64_t index, first, count, offset;
} key_run;

static inline int64_t start_of(const block *b, int64_t span) { return b->spans.span_start[span] - b->origin; }

static inline int next_run(const block *b, key_run *run) {
  const hs_spans *s = &b->spans;
  int64_t at = s->seen_start[b->span] + run->index++;
  if (at == s->seen_start[b->span + 1])
    return 0;
  int64_t seen = s->seen[at];
  run->offset += run->count;
  run->first = start_of(b, seen);
  run->count = (s->causal && seen == b->span ? b->first + b->count : start_of(b, seen + 1)) - run->first;
  return 1;
}

// scores [keys, queries] = of_keys · of_queriesᵀ / √width
static void match(block *b, const float *of_keys, const float *of_queries, float *scores) {
  int64_t width = b->width;
  hs_loop->transpose((hs_matrix){of_queries + b->first * width, b->count, width, width, 1}, 1 / sqrtf(width), b->turned, QUERIES);
  key_run run = {0};
  while (next_run(b, &run))
    multiply((hs_matrix){of_keys + run.first * width, run.count, width, width, 1}, b->turned, QUERIES, b->padded,
             scores + run.offset * QUERIES, QUERIES, 0);
  b->keys = run.offset + run.count;
}

// to_queries = scoresᵀ · of_keys
static void collect(const block *b, const float *scores, const float *of_keys, float *to_queries) {
  for (key_run run = {0}; next_run(b, &run);)
    multiply((hs_matrix){scores + run.offset * QUERIES, b->count, run.count, 1, QUERIES}, of_keys + run.first * b->width,
             b->width, b->width, to_queries + b->first * b->width, b->width, run.offset > 0);
}

// to_keys += scores · of_queries
static void spread(const block *b, const float *scores, const float *of_queries, float *to_keys) {
  for (key_run run = {0}; next_run(b, &run);)
    multiply((hs_matrix){scores + run.offset * QUERIES, run.count, b->count, QUERIES, 1}, of_queries + b->first * b->width,
             b->width, b->width, to_keys + run.first * b->width, b->width, 1);
}

static void weigh(block *b) {
  match(b, b->k, b->q, b->weights);
  for (int64_t key = 1; b->spans.causal && key < b->count; key++)
    for (int64_t query = 0; query < key; query++)
      b->weights[(b->keys - b->count + key) * QUERIES + query] = -INFINITY;
  for (int64_t lane = 0; lane < b->count; lane += HS_PANEL)
    softmax(b->weights + lane, b->keys, QUERIES);
}

AVX2 static void backward(block *b, const float *d_out, float *d_q, float *d_k, float *d_v) {
  match(b, b->v, d_out, b->d_scores);
  for (int64_t lane = 0; lane < b->count; lane += 8) {
    int64_t end = b->keys * QUERIES;
    __m256 mean = _mm256_setzero_ps();
    for (int64_t at = lane; at < end; at += QUERIES)
      mean += _mm256_loadu_ps(b->weights + at) * _mm256_loadu_ps(b->d_scores + at);
    for (int64_t at = lane; at < end; at += QUERIES)
      _mm256_storeu_ps(b->d_scores + at, _mm256_loadu_ps(b->weights + at) * (_mm256_loadu_ps(b->d_scores + at) - mean));
  }
  collect(b, b->d_scores, b->k, d_q);
  spread(b, b->d_scores, b->q, d_k);
  spread(b, b->weights, d_out, d_v);
}

// A head is copied out and back, since its tokens lie pages apart and share cache sets.
AVX2 static void copy_head(const float *from, int64_t from_stride, float *to, int64_t to_stride, int64_t tokens, int64_t width) {
  enum { AHEAD = 12 };
  for (int64_t token = 0; token < tokens; token++, from += from_stride, to += to_stride)
    for (int64_t i = 0; i < width; i += HS_PANEL) {
      __builtin_prefetch(from + AHEAD * from_stride + i);
      __builtin_prefetch(to + AHEAD * to_stride + i, 1);
      _mm256_storeu_ps(to + i, _mm256_loadu_ps(from + i));
      _mm256_storeu_ps(to + i + 8, _mm256_loadu_ps(from + i + 8));
    }
}

// Runs forward where d_out is null. It returns 0 when out of memory.
static int attend_head(hs_spans s, int64_t row, int64_t head, const float *qkv, const float *d_out, float *result) {
  block b = {.spans = s, .origin = s.span_start[s.row_start[row]], .width = s.head_width};
  int64_t tokens = start_of(&b, s.row_start[row + 1]), size = tokens * b.width, all = s.heads * b.width;
  int64_t column = head * b.width, results = d_out ? 3 : 1;
  // Seven matrices of that size come first: q, k, v, the head's part of d_out, and up to three results.
  if (!(b.q = aligned_alloc(64, (7 * size + (b.width + 2 * tokens) * QUERIES) * FLOAT)))
    return 0;
  b.k = b.q + size, b.v = b.k + size, b.turned = b.q + 7 * size;
  b.weights = b.turned + b.width * QUERIES, b.d_scores = b.weights + tokens * QUERIES;
  float *d_head = b.v + size, *found = d_head + size;
  for (int part = 0; part < 3; part++)
    copy_head(qkv + (3 * b.origin + part) * all + column, 3 * all, b.q + part * size, b.width, tokens, b.width);
  if (d_out) {
    copy_head(d_out + b.origin * all + column, all, d_head, b.width, tokens, b.width);
    memset(found + size, 0, 2 * size * FLOAT);
  }
  for (b.span = s.row_start[row]; b.span < s.row_start[row + 1]; b.span++)
    for (b.first = start_of(&b, b.span); b.first < start_of(&b, b.span + 1); b.first += QUERIES) {
      b.count = least(QUERIES, start_of(&b, b.span + 1) - b.first);
      b.padded = parts(b.count, HS_PANEL) * HS_PANEL;
      weigh(&b);
      if (d_out)
        backward(&b, d_head, found, found + size, found + 2 * size);
      else
        collect(&b, b.weights, b.v, found);
    }
  for (int part = 0; part < results; part++)
    copy_head(found + part * size, b.width, result + (results * b.origin + part) * all + column, results * all, tokens, b.width);
  free(b.q);
  return 1;
}

// One thread has a row's head, so none shares a sum.
int hs_attend(hs_spans s, const float *qkv, const float *d_out, float *result) {
  int enough_memory = 1;
#pragma omp parallel for collapse(2) schedule(dynamic) reduction(&& : enough_memory)
  for (int64_t row = 0; row < s.rows; row++)
    for (int64_t head = 0; head < s.heads; head++)
      enough_memory = attend_head(s, row, head, qkv, d_out, result) && enough_memory;
  return enough_memory;
}
