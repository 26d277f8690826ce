/* Compiles translated C with the host's compiler, and loads it. Results are cached, and these may
 * be called from several threads. */
#pragma once

#include "harness/support/error.h"

/* The bytes of a shared library. Fails with ERROR_MACHINE. */
GBytes *library_build(const char *source, GError **error);

typedef struct Library Library;

Library *library_load(GBytes *bytes, GError **error);
void library_free(Library *library);

void *library_symbol(const Library *library, const char *name);
