/* Settles whether a promising candidate gives what is asked, over the whole range. */
#pragma once

#include "harness/jobs/choose/evidence.h"
#include "harness/jobs/choose/trial.h"

/* Leaves it chosen, failed, undecided, or mended and so untried. *evidence is set only if it is
 * chosen. */
bool candidate_establish(Candidate *candidate, const Trial *trial, Evidence **evidence,
                         GError **error);
