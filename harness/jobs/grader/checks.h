/* Runs a solution against an exercise's tests and the structural checks. */
#pragma once

#include "harness/jobs/grader/solution.h"
#include "harness/jobs/grader/suite.h"

/* Everything that decides a verdict, on a device that checks accesses. Different solutions may be
 * checked at once. */
void check_solution(Solution *solution, const Suite *suite, Verdict *verdict);

/* Runs the tiers again on a device that checks nothing, for a solution that has passed. */
bool check_again(const Solution *solution, const Suite *suite, Verdict *verdict, GError **error);

/* The results for a tier's angles, launched as the exercise says. After a fault, which goes into
 * the verdict unless that is NULL, it gives NULL. */
float *check_results(const Solution *solution, const Tier *tier, Verdict *verdict);

/* By how much an error in the table's entries can grow on its way to a result: 1 for a solution
 * that reads or averages entries, and more for one that extrapolates. Estimated on the tier. */
double check_table_gain(const Solution *solution, const Tier *tier);
