/* Sweeps a dump as a program, and allows for what printing has done to its rows. */
#pragma once

#include "harness/device/program.h"
#include "harness/jobs/check/margin.h"
#include "harness/results/sweep_record.h"

typedef struct {
    /* Of SCOPE_DUMP, over the rows with a finite input, weighted equally. A limit fails only at
     * a row where printing cannot explain that. */
    SweepRecord *record;
    GArray *undecided;         /* of Limit: neither broken for certain, nor sure to hold */
    const char *why_undecided; /* NULL: it is broken, but only where printing can explain that */
    uint64_t nonfinite_inputs;
    uint64_t nonfinite_inputs_not_nan; /* of those, the rows whose output is no NaN */
    uint64_t rounded[COLUMN_COUNT];    /* numbers that were no values of the type */
    uint64_t wrong_zeros;              /* rows with an exact zero of the wrong sign */
    uint64_t wrong_steps;  /* with a scale: outputs that are no integer nearest to the exact one */
    Witness wrong_step;    /* the worst of them */
    Witness wrong_zero[2]; /* the first that should be +0, and -0 */
    Printed printed[COLUMN_COUNT]; /* the dump's, as the errors bear them out */
    ErrorMargin margin;
    GArray *sample; /* of Row with a finite input: all of a few thousand, or that many of more */
} Assessment;

/* The method gives the target and its period. If it has an angle, `angles` is its program, and the
 * error is split; else that is NULL. `limits` is an array of Limit. With `mpfr`, MPFR scores every
 * row. Uses all cores; the figures do not depend on their number, but for the last bits of the RMS
 * error. Fails if no input is finite. */
Assessment *assess(const Dump *dump, const Method *meant, Program *angles, const GArray *limits,
                   bool mpfr, Progress progress, GError **error);
void assessment_free(Assessment *assessment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Assessment, assessment_free)
