/* A recipe in words. */
#pragma once

#include "harness/jobs/choose/compose/recipe.h"

/* "half-turns-2+degree-9". */
char *recipe_name(const Recipe *recipe);

const char *recipe_family(const Recipe *recipe);

/* How it works, as sentences. */
char *recipe_summary(const Recipe *recipe);
