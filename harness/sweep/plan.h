/* Which inputs a sweep evaluates, cut into tiles. A plan depends only on the target, the range,
 * the number of samples and the seed, so backends and shards agree on it. */
#pragma once

#include "harness/results/tally.h"

/* The most values that are swept whole unless samples are asked for, and the default sample. */
#define PLAN_WHOLE_LIMIT ((uint64_t)1 << 32)

/* In float64 half of the samples go to the binades where angles are used: below 2^-27 a sine is
 * its argument, and from 2^31 on CUDA's takes its slow path. */
enum { BUSY_FROM = -27, BUSY_BELOW = 31 };

typedef struct {
    bool exhaustive;
    uint64_t samples; /* 0 if exhaustive */
    uint64_t tiles;   /* in order of magnitude, but for the two signs taking turns */
    uint64_t seed;
    GArray *pieces;
} Plan;

/* Plans a sweep of the tally's range. `samples` may be 0; a range with no more values than that is
 * swept whole. Every binade of each sign gets a sample, even if that makes more than were asked. */
Plan *plan_new(const Tally *tally, uint64_t samples, uint64_t seed);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* Tile number `index`. *weight is the share of the range that each of its points stands for. */
Tile plan_tile(const Plan *plan, uint64_t index, double *weight);

/* A tile of `count` points, from 1 to TILE_POINTS, spread over a span that has at least as many. */
Tile tile_over(Span span, uint64_t sign, uint64_t count, uint64_t seed);

/* The hard inputs within a range, of both signs, its ends, and those of `extra` (which may be
 * NULL): sorted and distinct uint64_t patterns. */
GArray *plan_hard_inputs(Target target, Range range, const GArray *extra);

/* Removes from such a list those that the plan's samples hold anyway, so none is counted twice. */
void plan_drop_drawn(const Plan *plan, GArray *inputs);

/* Appends all of the plan's points, of both signs, to such a list. */
void plan_append_inputs(const Plan *plan, Format format, GArray *inputs);
