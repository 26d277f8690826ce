/* From marks to a score. A goal is a few checks, under a name that a student understands. */
#pragma once

#include "harness/jobs/grader/run/observe.h"

typedef struct {
    const char *name;   /* NULL for one that the exercise does not have */
    double weight;      /* that of its checks; 0 if it is left out of this score */
    double earned;      /* from 0 to 1 */
    bool judged;        /* it was met or missed, and not just kept from being tried */
    const char *reason; /* borrowed from a mark; "" if it was met */
} Goal;

/* Whether an exercise has the check. */
bool check_applies(const Exercise *exercise, Check check);

/* Fills in the goals, and gives their weighted mean. */
double goals_score(Goal goals[GOAL_COUNT], const Observations *seen, const Mark *marks);
