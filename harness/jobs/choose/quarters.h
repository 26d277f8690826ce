/* The inputs that are a whole number of quarter turns, where the true value is 0 or ±1. */
#pragma once

#include "harness/jobs/choose/outputs.h"

typedef struct {
    const Function *fn; /* NULL if there is no miss */
    uint64_t x, y, exact;
} Miss;

typedef struct {
    uint64_t points; /* that were tried */
    bool all;        /* the range has no others */
    bool has_zeros;  /* at one of them an output is 0, as its true value is */
    /* A wrong value, and a zero of the wrong sign: each from the least binade that has one. */
    Miss value, sign;
} Quarters;

/* Tries all that the range has, or if there are more than about `most`, some of each binade. */
bool quarters_try(const Outputs *outputs, Range range, uint64_t most, Quarters *quarters,
                  GError **error);

/* "at x = 180 the sine is -0, not 0". */
char *miss_describe(const Miss *miss, Target target);
