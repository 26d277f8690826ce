/* The checks of how the kernel's tests ended. */
#pragma once

#include "harness/jobs/grader/run/observe.h"

Mark judge_fault(const Observations *seen, Check check);

/* The first of the kernel's tests that ended in a fault, or NULL. */
const Observation *first_fault(const Observations *seen);

/* The mark of a check whose run did not end: a race leaves the results open, and any other fault
 * leaves none. */
Mark mark_without_results(const Observations *seen, const Observation *run);
