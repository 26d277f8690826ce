/* Finds races in shared and global memory: a word that one thread writes and another touches with
 * nothing to order them, unless both are atomic, or write the same value to global memory. It
 * counts on the order in which a launch runs: block by block, and from each barrier to the next,
 * warp by warp. */
#pragma once

#include "harness/device/cpu/runtime/interface.h"

#include <stddef.h>

enum { WARP_LIMIT = THREAD_LIMIT / LANES };

/* The clock of one launch. */
typedef struct Races Races;

Races *races_new(void);
void races_free(Races *races);

/* Watches `size` bytes, in words of `grain`, which is a power of two. `races` owns the result. */
Shadow *races_watch(Races *races, size_t size, unsigned grain, bool per_block);

/* Blocks must come in the order of their numbers. */
void races_start_block(Races *races, uint32_t block);

/* All that the block has done is ordered before what it does next: it has passed __syncthreads. */
void races_pass_barrier(Races *races);

/* The same among some lanes of a warp, which have passed __syncwarp. */
void races_pass_warp_barrier(Races *races, uint32_t warp, Lanes lanes);

/* A warp has made an atomic access to global memory, in code with a fence. That publishes what its
 * block has done there, and the warp sees all that has been published. */
void races_synchronise(Races *races, uint32_t warp);

/* Notes an access by some lanes to a region that has a shadow, as Pass.watch does. Whether they may
 * make it is left to the access itself. After a race it gives false, with the pass's fault set. */
bool races_touch(Races *races, Pass *pass, const Warp *warp, Lanes mask, const Access *access,
                 uint32_t object, uint64_t stride);
