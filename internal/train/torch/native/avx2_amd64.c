#define LANES 8
#define LOOPS hs_avx2_loops
#include "loops.h"
