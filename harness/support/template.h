/* Templates. In one, {{field}} stands for a value as text, which is escaped for
 * the kind of file, and {{&field}} for a value that is markup already. Values are not searched for
 * fields in their turn. */
#pragma once

#include "harness/support/error.h"

/* Appends `text` so that it stays text. */
typedef void (*Escape)(GString *out, const char *text);

/* Appends a field's value, or returns false if there is none. */
typedef bool (*Lookup)(const void *data, const char *field, GString *value);

/* Appends the filled template; or nothing, and returns false, if a field has no value. With a NULL
 * `escape`, all values go in as they are. */
bool template_expand(GString *out, const char *template, Escape escape, Lookup lookup,
                     const void *data);

/* The same for an asset, from pairs of a field's name and value, which end with NULL. None may be
 * missing. */
void template_fill(GString *out, const char *asset, Escape escape, const char *const *pairs);
