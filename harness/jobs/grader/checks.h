/* Runs a solution against an exercise's tests and the structural checks. */
#pragma once

#include "harness/jobs/grader/solution.h"
#include "harness/jobs/grader/suite.h"

/* Everything that decides a verdict, on the CPU. Different solutions may be checked at once. */
void check_solution(Solution *solution, const Suite *suite, Verdict *verdict);

/* Only the tiers' values, with any fault that they meet. */
void check_values(const Solution *solution, const Suite *suite, Verdict *verdict);

/* Runs the tiers on the card as well, for an assembled solution that has passed on the CPU. */
bool check_on_gpu(Solution *solution, const Gpu *gpu, const Suite *suite, Verdict *verdict,
                  GError **error);

/* The results for a tier's angles, launched as the exercise says. After a fault, which goes into
 * the verdict unless that is NULL, it gives NULL. */
float *check_results(const Solution *solution, const Tier *tier, Verdict *verdict);

/* By how much an error in the table's entries can grow on its way to a result: 1 for a solution
 * that reads or averages entries, and more for one that extrapolates. Estimated on the tier. */
double check_table_gain(Solution *solution, const Tier *tier);
