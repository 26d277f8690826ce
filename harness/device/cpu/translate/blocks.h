/* A routine's basic blocks, and what may differ between the lanes of a warp that runs them.
 *
 * Each lane waits at the start of some block, and a warp always runs the first block where any do.
 * Every block comes after all that lead to it, but for the heads of loops, so lanes that part at a
 * branch meet again at the first block that both reach. */
#pragma once

#include "harness/compile/steps/flow.h"
#include "harness/compile/steps/objects.h"

enum { NO_BLOCK = STEP_LIMIT + 1 };

typedef struct {
    unsigned first, last;  /* steps */
    unsigned next, target; /* where it falls through to, and branches to; or NO_BLOCK */
    /* Lanes may wait here while the warp runs any earlier block from this one on. */
    unsigned waits_from;
    bool diverged; /* lanes may wait elsewhere while it runs */
} Block;

typedef struct {
    const Code *code;
    const GArray *objects;
    Flow *flow;
    Block *list; /* those that can be reached, in order */
    unsigned count;
    bool *varying; /* for each register, whether lanes may hold different values */
    bool ragged;   /* lanes may reach a barrier apart, and then wait anywhere at any time */
} Blocks;

/* It borrows both. The code's accesses must have been traced. */
Blocks *blocks_new(const Code *code, const GArray *objects);
void blocks_free(Blocks *blocks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Blocks, blocks_free)

bool blocks_varies(const Blocks *blocks, Value value);

/* Whether lanes that wait elsewhere may still need a register, so that a block which writes it must
 * leave theirs alone. */
bool blocks_must_keep(const Blocks *blocks, unsigned block, unsigned reg);

/* Whether the access is one for the whole warp: a load, from one address, of memory that lanes
 * share. */
bool blocks_loads_once(const Blocks *blocks, const Step *step);
