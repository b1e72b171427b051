// Rounds the operands of the 8-bit matrix product, a row in each lane; a part of loops.h.
//
// Both operands are cut along their depth into groups of 128, and each group is
// turned by the same Hadamard matrix. That leaves every dot product as it was and
// spreads a transformer's few very large activations over the whole group.
//
// With AVX2, sums stay in 16 bits. Each adds up half a group, and the scales bound the
// length of each half, so by Cauchy-Schwarz the true sum fits whatever the input.
// Partial sums may wrap around, which does no harm.

enum { INPUT_OFFSET = 128, QUADS = GROUP / 4 };
static const uint32_t OFFSETS = 0x01010101u * INPUT_OFFSET;

// Rounding adds at most 4 to a length, and (184 + 4) × (170 + 4) < 2^15.
// The peaks keep vpmaddubsw from saturating: 2 × 255 × 63 < 2^15.
static const float INPUT_LENGTH = 184, INPUT_PEAK = 127, WEIGHT_LENGTH = 170, WEIGHT_PEAK = 63;

// The steps of the Hadamard transform among so many vectors, from the given distance up.
INLINE void butterflies(floats *v, const int count, const int nearest) {
  UNROLLED for (int step = 1; step < 16; step *= 2) {
    UNROLLED for (int i = 0; i < count; i++) {
      if (step < nearest || step >= count || i & step)
        continue;
      floats sum = v[i] + v[i + step];
      v[i + step] = v[i] - v[i + step];
      v[i] = sum;
    }
  }
}

// Reads a group, and takes the steps among neighbours.
INLINE void begin_turn(hs_matrix m, floats turned[GROUP]) {
  // Arbitrary signs first, or a group with a large mean would end in one number.
#define SIGN(bits, i) (bits >> i & 1 ? -1 : 1)
#define SIGNS(b) SIGN(b, 0), SIGN(b, 1), SIGN(b, 2), SIGN(b, 3), SIGN(b, 4), SIGN(b, 5), SIGN(b, 6), SIGN(b, 7)
  static const float signs[GROUP] = {SIGNS(0x6a), SIGNS(0x09), SIGNS(0xe6), SIGNS(0x67), SIGNS(0xf3), SIGNS(0xbc),
                                     SIGNS(0xc9), SIGNS(0x08), SIGNS(0xb2), SIGNS(0xfb), SIGNS(0x13), SIGNS(0x66),
                                     SIGNS(0xea), SIGNS(0x95), SIGNS(0x7d), SIGNS(0x3e)};
  for (int k = 0; k < GROUP; k += LANES) {
    floats v[LANES];
    if (k + LANES <= m.columns && m.column_stride == 1) {
      load_columns(m.data + k, m.rows, m.row_stride, v);
      UNROLLED for (int i = 0; i < LANES; i++) __builtin_prefetch(m.data + i * m.row_stride + k + GROUP, 0, 2);
    } else if (k + LANES <= m.columns && m.row_stride == 1 && m.rows >= LANES) {
      UNROLLED for (int i = 0; i < LANES; i++) {
        v[i] = load(m.data + (k + i) * m.column_stride);
        __builtin_prefetch(m.data + (k + i) * m.column_stride + 2 * HS_PANEL, 0, 2);
      }
    } else {
      float edge[LANES][LANES] = {0};
      for (int64_t column = 0; column < least(LANES, m.columns - k); column++)
        for (int64_t row = 0; row < least(LANES, m.rows); row++)
          edge[column][row] = m.data[row * m.row_stride + (k + column) * m.column_stride];
      UNROLLED for (int i = 0; i < LANES; i++) v[i] = load(edge[i]);
    }
    UNROLLED for (int i = 0; i < LANES; i++) v[i] *= signs[k + i];
    butterflies(v, LANES, 1);
    UNROLLED for (int i = 0; i < LANES; i++) turned[k + i] = v[i];
  }
}

// Turns a group, and returns each row's scale, which is NaN where a number is.
TARGET static floats turn(hs_matrix m, float length, float peak, floats turned[GROUP]) {
  begin_turn(m, turned);
  floats squares[8], peaks = all(0);
  for (int first = 0; first < 8; first++) { // the remaining steps are among every eighth number
    floats v[GROUP / 8], sum = all(0), largest = all(0);
    UNROLLED for (int i = 0; i < GROUP / 8; i++) v[i] = turned[first + 8 * i];
    butterflies(v, GROUP / 8, LANES / 8);
    UNROLLED for (int i = 0; i < GROUP / 8; i++) {
      sum = OP(fmadd_ps)(v[i], v[i], sum);
      largest = OP(max_ps)(largest, magnitude(v[i]));
      turned[first + 8 * i] = v[i];
    }
    squares[first] = sum, peaks = OP(max_ps)(peaks, largest);
  }
  floats longer = OP(max_ps)((squares[0] + squares[1]) + (squares[4] + squares[5]),
                             (squares[2] + squares[3]) + (squares[6] + squares[7]));
  return OP(max_ps)(peaks / peak, OP(sqrt_ps)(longer) / length);
}

// Rounds four numbers of each row to bytes with INPUT_OFFSET added, and adds the
// first two and the last two to their halves. Both operands share the order of the quads.
INLINE words round_quad(const floats turned[GROUP], int quad, floats inverse, words halves[2]) {
  const floats *from = turned + 32 * (quad / 8) + 8 * (quad % 4) + (quad & 4);
  words bytes = (words){0} + OFFSETS;
  UNROLLED for (int i = 0; i < 4; i++) {
    words rounded = (words)OP(cvtps_epi32)(from[i] * inverse);
    bytes += rounded << 8 * i, halves[i / 2] += rounded;
  }
  return bytes;
}

INLINE floats invert(floats scale) { return choose(scale > 1e-18f, 1.f / scale, all(0)); } // below that, squares underflow

TARGET static void pack_inputs(hs_matrix inputs, input_group *to, int64_t first, int64_t groups) {
  for (int64_t done = 0; done < inputs.rows; done += LANES) {
    hs_matrix m = part_of(inputs, done, LANES, 0, GROUP);
    floats turned[GROUP], scale = turn(m, INPUT_LENGTH, INPUT_PEAK, turned), inverse = invert(scale);
    floats rows[QUADS / LANES][LANES];
    words unused[2] = {0};
    for (int square = 0; square < QUADS / LANES; square++) {
      UNROLLED for (int i = 0; i < LANES; i++) rows[square][i] = (floats)round_quad(turned, square * LANES + i, inverse, unused);
      transpose_square(rows[square]);
    }
    for (uint64_t i = 0, row = first + done; i < (uint64_t)m.rows; i++, row++) {
      input_group *tile = to + row / TILE * groups;
      tile->scales[row % TILE] = scale[i];
      UNROLLED for (int square = 0; square < QUADS / LANES; square++)
        memcpy(tile->values[row % TILE] + square * sizeof(floats), &rows[square][i], sizeof(floats));
    }
  }
}

TARGET static void pack_weights(hs_matrix weights, weight_group *to) {
  for (int first = 0; first < HS_PANEL; first += LANES) {
    hs_matrix m = part_of(weights, least(first, weights.rows - 1), LANES, 0, GROUP);
    floats turned[GROUP], scale = turn(m, WEIGHT_LENGTH, WEIGHT_PEAK, turned), inverse = invert(scale);
    words halves[2] = {0};
    UNROLLED for (int quad = 0; quad < QUADS; quad++) {
      words bytes = round_quad(turned, quad, inverse, halves) ^ OFFSETS;
      memcpy(to->values[quad][first], &bytes, sizeof bytes);
    }
    words low = -halves[0] * INPUT_OFFSET, high = -halves[1] * INPUT_OFFSET;
    words starts = (low & 0xffff) | high << 16, wide_starts = low + high;
    memcpy(to->starts[first], &starts, sizeof starts);
    memcpy(to->wide_starts + first, &wide_starts, sizeof wide_starts);
    store(to->scales + first, scale / (float)GROUP); // two turns scale by GROUP
  }
}
