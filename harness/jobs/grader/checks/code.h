/* The checks of what the compiled code shows. */
#pragma once

#include "harness/jobs/grader/run/observe.h"

Mark judge_compile(const Observations *seen, Check check);
Mark judge_signature(const Observations *seen, Check check);
Mark judge_constant_memory(const Observations *seen, Check check);
Mark judge_forbid(const Observations *seen, Check check);
Mark judge_require(const Observations *seen, Check check);
