/* The chosen code as a header that stands alone, and says what was established of it. */
#pragma once

#include "harness/jobs/choose/choice.h"

/* For the user's own code it has that code's includes. */
char *choice_header(const Choice *choice, const Question *question);
