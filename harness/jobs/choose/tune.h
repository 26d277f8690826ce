/* Adjusts the last bits of a failed candidate's coefficients. */
#pragma once

#include "harness/jobs/choose/trial.h"

/* Whether it has failed so narrowly that this may help. */
bool candidate_is_tunable(const Candidate *candidate);

/* Whether it had better name the input where it failed. */
bool candidate_is_worth_naming(const Candidate *candidate);

/* If it then keeps the budget on what was tried, it is promising again. */
bool candidate_tune(Candidate *candidate, const Trial *trial, GError **error);
