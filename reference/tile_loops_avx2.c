#include "reference/tile_loops.h"

TILE_LOOPS(avx2, VECTOR_TARGET(VECTORS_AVX2_FEATURES));
