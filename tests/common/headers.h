/* Checks of a header that `choose` wrote. Anything that goes wrong fails the test. */
#pragma once

#include "harness/support/files.h"
#include "harness/support/json.h"

/* The header's opening comment, as one line without its slashes. */
char *header_prose(const char *header);

/* Measures again what each sentence of the header says. `choice` is what `choose --json` printed,
 * and the header is in the folder under the name that it gives itself. */
void assert_header_holds(const json_t *choice, const Scratch *folder);

/* Compiles these files of the folder together, with every warning an error: by nvcc, and if they
 * are `portable` as C99 and as C++ too. */
void assert_headers_compile(const Scratch *folder, const char *const *names, bool portable);
