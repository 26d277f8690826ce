/* A choice, for other programs. */
#pragma once

#include "harness/jobs/choose/choice.h"

/* What `choose --json` prints. */
json_t *choice_json(const Choice *choice, const Question *question);
