#include "reference/tile_loops.h"

TILE_LOOPS(avx512, VECTOR_TARGET(VECTORS_AVX512_FEATURES));
