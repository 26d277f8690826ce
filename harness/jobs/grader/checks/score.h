/* From a verdict to a grade: the outcome, each check's result, and the score. */
#pragma once

#include "harness/jobs/grader/exercise/exercise.h"

typedef enum { OUTCOME_PASS, OUTCOME_FAIL, OUTCOME_UNGRADED } Outcome;

/* "pass", "fail" and "ungraded". */
extern const char *const OUTCOME_NAMES[];

typedef struct {
    Check check;
    bool passed;
    bool skipped;       /* an earlier failure kept it from running, so it has not passed */
    const char *reason; /* borrowed from the verdict; "" if it passed */
    double share;       /* of the score, if it passes */
} Mark;

typedef struct {
    Outcome outcome;
    double score; /* from 0 to 1; NaN if ungraded */
    size_t count;
    Mark marks[CHECK_COUNT]; /* the checks that bear on this submission, in order */
} Marking;

Marking marking_of(const Exercise *exercise, const Verdict *verdict);
