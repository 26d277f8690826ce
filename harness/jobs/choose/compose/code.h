/* A recipe as code. Every fusing is written out, so no compiler has a choice that would change the
 * bits. */
#pragma once

#include "harness/jobs/choose/compose/recipe.h"

/* The definition of `T name(INPUT x)`, or of `void name(INPUT x, T *s, T *c)`. Any other name that
 * it defines begins with `name`. If it is `tunable`, its last parameter is an int that moves the
 * coefficients as recipe_nudge does. */
char *recipe_code(const Recipe *recipe, const char *name, bool tunable);
