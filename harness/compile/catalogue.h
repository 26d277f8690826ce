/* The built-in methods, from kernels/catalogue.ini. */
#pragma once

#include "harness/compile/method.h"
#include "harness/support/json.h"

/* Every Method, in the file's order. The array lasts as long as the process. */
const GPtrArray *catalogue(void);

/* The Methods of kernels/comparisons.ini: timed but not swept. The first is the empty loop. */
const GPtrArray *catalogue_comparisons(void);

/* The entry of that name. The error suggests near names. */
const Method *catalogue_find(const char *name, GError **error);

/* The text of the entry's headers; empty if it has none. */
char *catalogue_header(const Method *entry);

/* What `methods --json` prints. */
json_t *catalogue_json(void);
