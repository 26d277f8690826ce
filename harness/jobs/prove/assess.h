/* Bounds the errors over one box. */
#pragma once

#include "harness/jobs/prove/cut.h"
#include "harness/jobs/prove/interpreter.h"
#include "reference/figures.h"

/* The errors that are bounded: each Measure, and the ULP distance. */
enum { ERROR_DISTANCE = MEASURE_COUNT, ERROR_KINDS };

/* A result over this counts as infinite, so that the error of any other can be rounded up. */
#define LARGEST_RESULT 1e300

typedef struct {
    double errors[ERROR_KINDS]; /* all are infinite after a refusal */
    double least, greatest;     /* of the results */
    Refusal refusal;
    bool used_lemma;
    Cut cut; /* where parting the box is likely to help */
} Assessment;

/* What one cause adds to the bound in ULPs. */
typedef struct {
    enum { SHARE_APPROXIMATION, SHARE_TURNS, SHARE_STEP } kind;
    const Step *step;
    double value; /* about what the step gives */
    double ulps;
} ErrorShare;

/* Unless `shares` is NULL, it is set to the ErrorShare values of the worst path. */
Assessment box_assess(const Domain *domain, Interpreter *interpreter, const Box *box,
                      GArray *shares);
