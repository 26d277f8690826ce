/* The code of a recipe's polynomials, and the tuning of their last bits. */
#pragma once

#include "harness/jobs/choose/compose/writer.h"

/* Sets `values` to the expressions for the polynomials' values; the second only if there are two.
 */
void write_polynomials(Writer *writer, char *values[2]);

/* Each hex digit of `nudges` moves one coefficient by that many small steps, less 8. */
enum { NUDGED_COEFFICIENTS = 7, NO_NUDGES = 0x8888888 };
void recipe_nudge(Recipe *recipe, int nudges);

/* How many digits may have an effect. */
int recipe_nudge_count(const Recipe *recipe);
