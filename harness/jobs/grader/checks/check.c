#include "harness/jobs/grader/checks/check.h"

#include "harness/jobs/grader/checks/code.h"
#include "harness/jobs/grader/checks/faults.h"
#include "harness/jobs/grader/checks/host.h"
#include "harness/jobs/grader/checks/table.h"
#include "harness/jobs/grader/checks/values.h"

/* With a table, the goals weigh 8, 7, 21, 15 and 9. So code that loses the values and their safety
 * scores 0.4, and code that loses the lookup too, 0.28. */
const CheckKind CHECKS[CHECK_COUNT + 1] = {
    [CHECK_COMPILE] = {"compile", GOAL_BUILD, 0, OF_SOURCE, FOR_ALL, judge_compile,
                       "There is no code that compiles."},
    [CHECK_SIGNATURE] = {"signature", GOAL_BUILD, 0, OF_SOURCE, FOR_ALL, judge_signature,
                         "The name or the parameters are not those of the statement."},
    [CHECK_UNSUPPORTED] = {"unsupported", GOAL_BUILD, 0, OF_SOURCE, FOR_FAILURE, NULL,
                           "It needs grading by hand."},
    [CHECK_CONSTANT_MEMORY] = {"constant-memory", GOAL_TABLE, 5, OF_SOURCE, FOR_TABLE,
                               judge_constant_memory,
                               "The table is not declared as the statement asks."},
    [CHECK_TABLE_COPY] = {"table-copy", GOAL_TABLE, 2, OF_HOST, FOR_TABLE, judge_table_copy,
                          "The table is not copied to the card."},
    [CHECK_TABLE_VALUES] = {"table-values", GOAL_TABLE, 1, OF_HOST, FOR_TABLE, judge_table_values,
                            "The table holds wrong values."},
    [CHECK_LAUNCH] = {"launch", GOAL_THREADS, 3, OF_HOST, FOR_ALL, judge_launch,
                      "The launch is missing, fails or does not give every result."},
    [CHECK_RESULTS] = {"results", GOAL_THREADS, 2, OF_HOST, FOR_ALL, judge_results,
                       "The results are not waited for, or never reach the host."},
    [CHECK_HOST] = {"host", GOAL_SAFETY, 2, OF_HOST, FOR_ALL, judge_host,
                    "The host code crashes, or one of its calls fails."},
    [CHECK_TABLE_BOUNDS] = {"table-bounds", GOAL_SAFETY, 5, OF_KERNEL, FOR_TABLE, judge_fault,
                            "The kernel goes out of the table's bounds."},
    [CHECK_BUFFER_BOUNDS] = {"buffer-bounds", GOAL_SAFETY, 2, OF_KERNEL, FOR_ALL, judge_fault,
                             "The kernel goes out of the bounds of its arrays."},
    [CHECK_RACE] = {"race", GOAL_SAFETY, 2, OF_KERNEL, FOR_ALL, judge_fault,
                    "The kernel has a race."},
    [CHECK_CRASH] = {"crash", GOAL_SAFETY, 2, OF_KERNEL, FOR_ALL, judge_fault,
                     "The kernel crashes."},
    [CHECK_TIME_LIMIT] = {"time-limit", GOAL_SAFETY, 2, OF_KERNEL, FOR_ALL, judge_fault,
                          "The kernel has an infinite loop."},
    [CHECK_UNWRITTEN] = {"unwritten", GOAL_VALUES, 1, OF_KERNEL, FOR_ALL, judge_unwritten,
                         "Results are never written."},
    [CHECK_TABLE_USE] = {"table-use", GOAL_METHOD, 4, OF_KERNEL, FOR_TABLE, judge_table_use,
                         "Results do not come from the table."},
    [CHECK_FORBID] = {"forbid", GOAL_METHOD, 3, OF_KERNEL, FOR_FORBID, judge_forbid,
                      "The kernel uses a function that is forbidden."},
    [CHECK_REQUIRE] = {"require", GOAL_METHOD, 3, OF_KERNEL, FOR_REQUIRE, judge_require,
                       "The kernel lacks a function that is required."},
    [CHECK_TIGHT] = {"tight", GOAL_VALUES, 11, OF_KERNEL, FOR_ALL, judge_tier,
                     "Results are wrong for ordinary angles."},
    [CHECK_LOOSE] = {"loose", GOAL_VALUES, 6, OF_KERNEL, FOR_ALL, judge_tier,
                     "Results are wrong in a part of the range."},
    [CHECK_OTHER_N] = {"other-n", GOAL_VALUES, 3, OF_KERNEL, FOR_ALL, judge_other_n,
                       "Results are wrong for another n."},
    [CHECK_PARALLEL] = {"parallel", GOAL_THREADS, 4, OF_KERNEL, FOR_ALL, judge_parallel,
                        "A single thread does the work."},
    [CHECK_GPU] = {"gpu", GOAL_VALUES, 7, OF_KERNEL, FOR_FAILURE, judge_gpu,
                   "The kernel fails on the GPU."},
};
