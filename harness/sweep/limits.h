/* Which points break an error bound. */
#pragma once

#include "harness/results/sweep_record.h"
#include "reference/reference.h"

/* "ULP error" and so on. */
extern const char *const LIMIT_TITLES[LIMIT_KINDS];

/* The part of a score that a limit of this kind bounds. */
double limit_measure(LimitKind kind, Score score);

/* "abs error <= 0.0001", with that relation. */
Text limit_text(const Limit *limit, const char *relation);

/* Whether a point that the fast reference scored into these figures, all of x's binade, might break
 * the limit. */
bool limit_at_risk(const Limit *limit, const Reference *reference, uint64_t x,
                   const Figures *figures);

/* Whether y, which has this settled score, breaks the limit. The answer is exact. */
bool limit_broken(const Limit *limit, const Reference *reference, uint64_t x, uint64_t y,
                  Score score);

/* Whether a failure at this magnitude, or a greater one, would come after the one that is known. */
bool limit_settled_below(const Limit *limit, Format format, uint64_t magnitude);

/* Tests one point against each Limit of the array, and keeps the first failures. */
void limits_add_point(GArray *limits, const Reference *reference, uint64_t x, uint64_t y,
                      Score score);

/* The least atol with which |y - f| <= atol + rtol |f| holds, for a y with this error. */
double excess_of(Format format, uint64_t y, double error, double rtol);

/* Keeps the point of the greatest excess. */
void excess_add_point(Witness *witness, Target target, double rtol, uint64_t x, uint64_t y,
                      Score score);

/* The most that it can be among the points of these figures, whose inputs lie from `first` to
 * `last`. */
double excess_bound(const Reference *reference, uint64_t first, uint64_t last,
                    const Figures *figures, double rtol);

/* Whether the record's bound shows that every input of its range keeps to the limit. */
bool limit_proved(const Limit *limit, const SweepRecord *record);

/* Whether points could take the place of `best`, given their first input and the key of that bound
 * as `rank`. */
bool excess_could_win(Format format, const Witness *best, const Witness *rank);
