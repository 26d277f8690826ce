/* The code of a recipe's table. */
#pragma once

#include "harness/jobs/choose/compose/writer.h"

/* Sets `values` to the expression for each output. */
void write_lookup(const Writer *writer, char *values[2]);
