/* What a tolerance that is in use does to an exercise's solutions. */
#pragma once

#include "harness/jobs/grader/tolerance/derivation.h"

/* A solution that the tolerance misjudges. */
typedef struct {
    const SolutionRecord *solution;
    /* For a valid one, the input that needs the largest atol beside the given rtol. */
    double x, y, expected, needed_atol;
    bool by_table_error; /* it fails only if the host's table is off, as far as it may be */
    bool avoidable;      /* for a wrong one: the recommended single atol fails it */
} Misjudged;

typedef struct {
    Format format;
    double atol, rtol;
    GArray *fails_valid, *passes_wrong; /* Misjudged */
} Audit;

/* The derivation must have been run with this rtol. Valid solutions are judged on all that was
 * swept, and wrong ones on the hidden tests, which hold the worst input found for each. */
Audit *audit_new(const Derivation *derivation, double atol, double rtol);
void audit_free(Audit *audit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Audit, audit_free)

/* Whether it fails no valid solution, and no single tolerance would catch more wrong ones. */
bool audit_holds(const Audit *audit);

json_t *audit_to_json(const Audit *audit);
