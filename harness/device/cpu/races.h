/* Finds races in the shared memory of a block: a word that one thread writes and another touches
 * with no barrier between, unless both are atomic. */
#pragma once

#include "harness/device/cpu/runtime/interface.h"

#include <stddef.h>

typedef enum { TOUCH_READ, TOUCH_WRITE, TOUCH_ATOMIC, TOUCHES } TouchKind;

enum { WARP_LIMIT = THREAD_LIMIT / LANES, NO_THREAD = UINT16_MAX };

typedef struct Races Races;

/* Watches this many words, of whatever size. */
Races *races_new(size_t words);
void races_free(Races *races);

/* All that came before is ordered: a block starts, or has passed __syncthreads. */
void races_pass_barrier(Races *races);

/* The same among some lanes of a warp, which have passed __syncwarp. */
void races_pass_warp_barrier(Races *races, uint32_t warp, Lanes lanes);

/* Notes that a thread touches a word. Gives a thread that it races with, or NO_THREAD. */
uint32_t races_touch(Races *races, size_t word, uint32_t thread, TouchKind kind);
