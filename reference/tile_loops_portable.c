#include "reference/tile_loops.h"

TILE_LOOPS(portable, );
