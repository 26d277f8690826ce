/* The methods that could answer a question, in order of speed. */
#pragma once

#include "harness/jobs/choose/choice.h"

/* Fills the choice's candidates, card and `recorded`. */
bool candidates_rank(Choice *choice, const Device *device, const Question *question,
                     GError **error);
