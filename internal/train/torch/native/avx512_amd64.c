#define LANES 16
#define LOOPS hs_avx512_loops
#include "loops.h"
