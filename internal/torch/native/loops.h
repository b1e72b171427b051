// The loops that are written once, and compiled for each width of vector under the name LOOPS.
// None sums across lanes, which is why the width does not change a bit.
#include "lanes.h"

#include "loops_float.h"
#include "loops_gelu.h"
#include "loops_pack.h"

const hs_loops LOOPS = {multiply, transpose, softmax_columns, gelu, gelu_backward, pack_inputs, pack_weights};
