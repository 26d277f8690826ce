/* Scores every row of one output. */
#pragma once

#include "harness/device/program.h"
#include "harness/jobs/check/margin.h"

typedef struct {
    const Dump *dump;
    const Output *output;
    Target target;
    /* Of SCOPE_DUMP, over the rows with a finite input, weighted equally. A limit fails only at
     * a row where printing cannot explain that. */
    SweepRecord *record;
    const char *why_undecided; /* of the record's first such limit; NULL for too few digits */
    uint64_t nonfinite_inputs;
    uint64_t nonfinite_inputs_not_nan; /* of those, the rows whose output is no NaN */
    uint64_t rounded[COLUMN_COUNT];    /* numbers that were no values of the type */
    uint64_t wrong_zeros;              /* rows with an exact zero of the wrong sign */
    uint64_t wrong_steps;  /* with a scale: outputs that are no integer nearest to the exact one */
    Witness wrong_zero[2]; /* the first that should be +0, and -0 */
    Printed printed[COLUMN_COUNT]; /* the output's, as the errors bear them out */
    ErrorMargin margin;
    GArray *sample; /* of Point: all of a few thousand rows, or that many of more */
} Assessment;

typedef struct {
    const Method *label;  /* the record's: the output's name, and what it was meant to compute */
    Program *angles;      /* that computes the label's angle, so that the error is split; or NULL */
    const GArray *limits; /* of Limit */
    bool mpfr;            /* MPFR scores every row */
    Progress progress;
} AssessRequest;

/* Uses all cores; the figures do not depend on their number, but for the last bits of the RMS
 * error. Fails if no input is finite. */
Assessment *assess(const Dump *dump, const Output *output, const AssessRequest *request,
                   GError **error);
void assessment_free(Assessment *assessment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Assessment, assessment_free)
