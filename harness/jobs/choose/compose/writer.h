/* What the parts of a recipe's code share. */
#pragma once

#include "harness/jobs/choose/compose/recipe.h"

typedef struct {
    const Recipe *recipe;
    GString *out;
    bool tunable;
    const char *angle; /* the variable that holds the angle so far */
    const Type *type;  /* that the arithmetic is now in */
    const char *real;  /* its name */
    const char *f;     /* what its literals and its functions end with: "f" or nothing */
} Writer;

/* Appends a line of the function's body. */
void write_line(const Writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The value, rounded to the writer's type. */
Text writer_literal(const Writer *writer, double value);

void writer_set_type(Writer *writer, const Type *type);

/* Goes on in this type. If the angle had another, it is converted, into a variable of this name. */
void write_conversion(Writer *writer, const Type *type, const char *name);

/* Declares an unsigned integer with the bits of a variable of the writer's type. */
void write_bits(const Writer *writer, const char *name, const char *variable);
