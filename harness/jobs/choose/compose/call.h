/* A method of the catalogue as the core of a recipe. */
#pragma once

#include "harness/jobs/choose/compose/writer.h"

/* Whether the entry computes what the question asks, in its own type and unit, by code that needs
 * nothing from a host. */
bool call_suits(const Method *entry, const Question *question);

/* Appends the code of the recipe's entry, its functions renamed to begin with `name`. True if one
 * of them is all that the recipe needs: that one is then called `name` itself. */
bool call_append_header(GString *out, const Recipe *recipe, const char *name);

/* Sets `values` to the expression for each output. */
void write_call(Writer *writer, const char *name, char *values[2]);
