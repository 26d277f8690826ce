/* The recipes that are worth trying. */
#pragma once

#include "harness/jobs/choose/compose/recipe.h"

/* Those that could keep the budget, the catalogue's first, with their polynomials fitted. If Sollya
 * cannot be run, those that need it are left out, and *left_out says so. */
GArray *recipes_for(const Question *question, char **left_out);
