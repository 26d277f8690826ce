/* What `choose` prints. */
#pragma once

#include "harness/jobs/choose/choice.h"

/* The verdict and the ranking; and the header, unless it is written to `saved`. */
void print_choice(const Choice *choice, const Question *question, const char *saved);

/* The fastest candidate that has no verdict, or NULL. */
const Candidate *first_undecided(const Choice *choice);
