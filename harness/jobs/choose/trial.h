/* What the stages of trying a candidate share. */
#pragma once

#include "harness/jobs/choose/candidate.h"
#include "harness/jobs/choose/quarters.h"

typedef struct {
    const Device *device;
    const Question *question;
    GArray *hard; /* inputs at which candidates have failed, which all later samples take in */
} Trial;

/* So many inputs take the CPU a fraction of a second. */
enum { CHEAP_POINTS = 1 << 26 };

/* The question's request, with the hard inputs, on so many samples; 0 is for every input. */
SweepRequest trial_request(const Trial *trial, uint64_t samples);

/* The share of its budget that a sweep took. It is over 1 if and only if a limit is broken. */
double budget_usage(const SweepRecord *record);

/* The side of the range that reaches furthest, from where a sine stops being its angle. Failures
 * that samples miss lie there, and an ascending sweep would come to them last. */
Range far_part(Target target, Range range);

/* Makes it failed, or else undecided, for this reason. */
void candidate_rule_out(Candidate *candidate, bool fails, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Notes what the sweep saw. If a limit is broken, the candidate fails. */
void trial_judge(const Trial *trial, Candidate *candidate, const SweepRecord *record);

/* A promising candidate that lacks what the question requires is mended, or else ruled out. */
void trial_judge_bounded(const Trial *trial, Candidate *candidate, bool inside, bool seen_outside);
void trial_judge_exact(const Trial *trial, Candidate *candidate, const Quarters *quarters);
