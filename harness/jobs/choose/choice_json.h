/* A choice, for other programs. */
#pragma once

#include "harness/jobs/choose/choice.h"
#include "harness/support/json.h"

/* A failed candidate's error at its first failing input, in the measure of the limit it broke. */
double candidate_error(const Candidate *candidate);

/* What `choose --json` prints. */
json_t *choice_json(const Choice *choice, const Question *question);
