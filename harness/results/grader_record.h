/* What `tolerance` found for an exercise. It is printed as JSON, stored with the hidden tests, and
 * carried in a results file for the report. docs/exercises.md gives the fields. */
#pragma once

#include "harness/results/memory_check.h"
#include "harness/results/range.h"

enum { GRADER_FORMAT = 1 };

enum { TIER_TIGHT, TIER_LOOSE, TIER_COUNT };
extern const char *const TIER_NAMES[TIER_COUNT + 1];

typedef struct {
    char *name;    /* "floor" */
    char *summary; /* its first comment, or NULL */
    bool valid;    /* it is in accept/ */
    /* The largest error found, and where: over the sweep for a valid solution, and over a search
     * for a wrong one. Infinite for a result that is missing or NaN. */
    double max_abs;
    uint64_t x;
    double tier_errors[TIER_COUNT]; /* NaN where a fault leaves the tier without values */
    GStrv caught_by;                /* tiers and structural checks */
    char *reason;                   /* as `grade` gives it; NULL for a pass */
} SolutionRecord;

typedef struct {
    double atol;
    double max_abs; /* of the valid solutions */
    uint64_t count; /* of inputs */
} TierRecord;

typedef struct {
    char *exercise, *kernel;
    bool solve;     /* `kernel` names a host function */
    const char *fn; /* "sin", "cos" or "sincos" */
    const Type *type;
    char *table; /* NULL if there is none */
    int table_size, n, threads;
    const Unit *unit;
    Range range;
    double table_error;

    char *backend, *device, *nvcc, *date;
    uint64_t points;    /* in the sweep of each valid solution */
    MemoryCheck memory; /* likewise */
    bool exhaustive;

    char *reason; /* for the one tolerance, which is the loose tier's */
    TierRecord tiers[TIER_COUNT];
    GPtrArray *solutions; /* SolutionRecord, the valid ones first */
} GraderRecord;

GraderRecord *grader_record_new(void);
void grader_record_free(GraderRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GraderRecord, grader_record_free)

/* Adds an empty one, which the record owns. */
SolutionRecord *grader_record_add(GraderRecord *record);

/* Whether it is a wrong solution that no tier's tolerance fails. */
bool grader_values_miss(const GraderRecord *record, const SolutionRecord *solution);

/* How many solutions of this kind get the wrong verdict. */
int grader_misjudged(const GraderRecord *record, bool valid);

json_t *grader_to_json(const GraderRecord *record);

/* NULL for an absent field. After a fault the record is whole but means nothing. */
GraderRecord *grader_from_json(Field field);
