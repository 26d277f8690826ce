/* What `check` found, as readable text on stdout. */
#pragma once

#include "harness/jobs/check/check_json.h"

void print_check(const Check *check, const Environment *environment, bool details);
