/* Runs a solution against an exercise's tests and the structural checks. */
#pragma once

#include "harness/jobs/grader/checks/advice.h"

/* Everything that decides a verdict, on a device that checks accesses. Different solutions may be
 * checked at once. With `scored`, checks go on past a read outside the table. Fails only for the
 * machine's sake. */
bool check_solution(Solution *solution, const Suite *suite, bool scored, Verdict *verdict,
                    GError **error);

/* Runs the tiers again on a device that checks nothing, for a solution that has passed. */
bool check_again(const Solution *solution, const Suite *suite, Verdict *verdict, GError **error);

/* The results for a tier's angles, launched as the exercise says. After a fault, which goes into
 * the verdict unless that is NULL, it gives NULL. */
double *check_results(const Solution *solution, const Tier *tier, Verdict *verdict);

/* Whether every output meets both tiers. */
bool check_values_hold(const Solution *solution, const Suite *suite);

/* Orders an array of doubles so that the examples that students see are plain. */
void check_sort_plainly(GArray *angles);

/* A tier of n angles, which are the first of another's, over and over. */
Tier check_tier_of(const Tier *tier, size_t n);

/* Sizes that leave the last block part full, and one past the exercise's own. */
enum { OTHER_SIZES = 4 };
int check_other_size(const Solution *solution, int which);

/* table_use.c */

/* Whether the results come from the table. */
void check_table_use(const Solution *solution, bool values_hold, Verdict *verdict);

/* By how much an error in the table's entries can grow on its way to a result: 1 for a solution
 * that reads or averages entries, and more for one that extrapolates; 0 without a table. Estimated
 * on the tier. */
double check_table_gain(const Solution *solution, const Tier *tier);

/* rules.c */

/* What the exercise forbids and requires. Fails only for the machine's sake. */
bool check_rules(const Solution *solution, Verdict *verdict, GError **error);

/* hosted.c */

/* Runs the solution's host code and judges it. A kernel takes on the launch and variables that it
 * was given, and the table too unless that is wrong. Fails only for the machine's sake. */
bool check_host(Solution *solution, const Suite *suite, Verdict *verdict, GError **error);

/* Records why host code did not come to its end. */
void check_host_ending(const HostTrace *trace, Verdict *verdict);

/* host_table.c */

/* Judges how the table came to be as this launch found it. */
void check_host_table(Solution *solution, const Suite *suite, const HostTrace *trace,
                      const HostEvent *launch, Verdict *verdict);
