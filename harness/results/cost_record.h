/* How fast a method is on one card, as a results file holds it. */
#pragma once

#include "harness/compile/method.h"
#include "harness/results/field.h"

/* What limits the timed kernel. */
typedef enum {
    BOUND_ARITHMETIC, /* a loop in registers */
    BOUND_MEMORY,     /* one thread for each output, reading and writing global memory */
    BOUND_COUNT
} Bottleneck;

/* The angles that the 32 threads of a warp hold. */
typedef enum {
    PATTERN_EQUAL,       /* all the same */
    PATTERN_CONSECUTIVE, /* one table step apart */
    PATTERN_RANDOM,      /* anywhere in one turn */
    PATTERN_STRIDE,      /* 32 table steps apart, which is the same bank of shared memory */
    PATTERN_LARGE,       /* random, and large enough for every slow path */
    PATTERN_COUNT
} Pattern;

/* "arithmetic", "equal" and so on. Each list ends with NULL. */
extern const char *const BOUND_NAMES[BOUND_COUNT + 1];
extern const char *const PATTERN_NAMES[PATTERN_COUNT + 1];

/* Billions of evaluations a second over repeated launches; all 0 if it was not timed. */
typedef struct {
    double median, least, most;
} Rate;

typedef struct {
    Method *method;
    char *estimated_for; /* the card, where the rates were not timed; else NULL */
    Rate rates[BOUND_COUNT][PATTERN_COUNT];
} CostRecord;

/* No rates yet, and a copy of the method. */
CostRecord *cost_record_new(const Method *method);
void cost_record_free(CostRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CostRecord, cost_record_free)

json_t *cost_to_json(const CostRecord *record);

CostRecord *cost_from_json(Field field);
