/* Parts the error of a method that computes its own angle into the record's shares. These functions
 * do nothing for a program without angles. */
#pragma once

#include "harness/device/program.h"
#include "harness/results/sweep_record.h"

bool split_add_tiles(Program *program, SweepRecord *record, const Tile *tiles, size_t count,
                     GError **error);

/* The inputs are finite. May be called from several threads. */
bool split_add_inputs(Program *program, SweepRecord *record, const uint64_t *xs, size_t count,
                      GError **error);

/* The same where the results are known. */
bool split_add_points(Program *program, SweepRecord *record, const uint64_t *xs, const uint64_t *ys,
                      size_t count, GError **error);
