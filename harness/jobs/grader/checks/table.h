/* The checks of the table that a solution gave its kernel, and of its use. */
#pragma once

#include "harness/jobs/grader/run/observe.h"

Mark judge_table_copy(const Observations *seen, Check check);
Mark judge_table_values(const Observations *seen, Check check);
Mark judge_table_use(const Observations *seen, Check check);

/* Entries that are a little off are the student's own affair, unless they are why results miss. */
bool table_is_wrong(const Observations *seen);
