/* The host's side of kernels/wrap/score_tiles.cuh, for programs that are scored on their device. */
#pragma once

#include "harness/device/program.h"

typedef struct {
    Module *module;
    Buffer *nodes, *reductions, *open;
} Scoring;

/* Takes a module that has the kernel score_tiles, or NULL after a failure. `scoring` starts as
 * zeros, and must be cleared even if this fails. */
bool scoring_start(Scoring *scoring, Module *module, const Reference *reference, GError **error);
void scoring_clear(Scoring *scoring);

/* Changes to a reference that differs only in its unit. */
bool scoring_set_reference(Scoring *scoring, const Reference *reference, GError **error);

/* `results` is for a kernel that reads them from a buffer; else NULL. */
bool scoring_run(const Scoring *scoring, Target target, const Buffer *results, Batch *batch,
                 GError **error);
