/* Bounds a method's error at every input of a range, without trying them all. docs/proofs.md says
 * what is proved, assumed and refused. */
#pragma once

#include "harness/sweep/sweep.h"

/* Why no method of this kind, or with these types, gets a proof; or NULL. */
const char *why_unprovable(const Method *method);

/* A sweep by the request, which also tries the worst inputs that the proof came upon. Its record
 * has a bound if one holds from the range's least magnitude on, and `unproved` unless that is
 * finite over the whole range. A refusal is no failure.
 *
 * The proof goes on until it settles each limit of the user's, if it can. Where `seconds` is 0 the
 * result depends on nothing but the code and the request. */
SweepRecord *prove_run(Program *program, const SweepRequest *request, double seconds,
                       GError **error);

/* Fails if a figure of the record is over its bound. Its binades must not have been folded. */
bool prove_check(const SweepRecord *record, GError **error);
