/* What the checks make of a solution's observations. */
#pragma once

#include "harness/jobs/grader/checks/goals.h"
#include "harness/jobs/grader/run/observe.h"

typedef enum { OUTCOME_PASS, OUTCOME_FAIL, OUTCOME_UNGRADED } Outcome;

/* "pass", "fail" and "ungraded". */
extern const char *const OUTCOME_NAMES[];

typedef struct {
    Outcome outcome;
    Check first; /* that gives the reason; CHECK_COUNT for a pass */
    /* Each has its whole reason, with its line and example, which is "" if it passed. The last
     * stands for a pass. */
    Mark marks[CHECK_COUNT + 1];
    Goal goals[GOAL_COUNT];
    double score;       /* from 0 to 1; NaN if ungraded */
    char *host;         /* "checked", "none", or why the host code was not seen whole */
    const char *caveat; /* why the bits that were checked might not be a GPU's, or NULL */
} Verdict;

Verdict *verdict_new(const Observations *seen);
void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)

/* "" for a pass. */
static inline const char *verdict_reason(const Verdict *verdict) {
    return verdict->marks[verdict->first].reason;
}

/* The names of the checks that fail. */
GStrv verdict_failures(const Verdict *verdict);
