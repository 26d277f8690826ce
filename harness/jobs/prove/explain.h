/* A proof in words. */
#pragma once

#include "harness/jobs/prove/search.h"

/* What names a step. */
typedef struct {
    const MethodSteps *steps;
    PtxModule *lined; /* the same code with the lines of the user's files; may be NULL */
} Wording;

void wording_start(Wording *wording, const Program *program, const MethodSteps *steps);
void wording_clear(Wording *wording);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Wording, wording_clear)

/* Sets the bound's `peak` and `terms`. */
void explain_peak(const Proof *proof, const Wording *wording, Bound *bound);

/* Why the reach ends where it does. */
char *explain_reach(const Proof *proof, const Wording *wording);
