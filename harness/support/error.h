/* The one error domain, whose codes cli/ turns into exit statuses; and what every file needs. */
#pragma once

#include "harness/support/each.h"
#include "harness/support/text.h"

#define SINESCOPE_ERROR g_quark_from_static_string("sinescope")

typedef enum {
    ERROR_FAULT = 1,   /* the code under test went out of bounds, trapped or never ended */
    ERROR_INPUT = 2,   /* bad usage or input */
    ERROR_MACHINE = 3, /* the machine lacks something; the message says how to get it */
    ERROR_UNSUPPORTED, /* nothing is broken, but the device cannot run the code; the status is
                          ERROR_MACHINE's */
} ErrorCode;

/* Sets *error and gives false, so that a function can `return fail(...)`. */
#define fail(error, code, ...) (g_set_error(error, SINESCOPE_ERROR, code, __VA_ARGS__), false)

/* The same for a function that returns a pointer. */
#define fail_null(error, code, ...) (g_set_error(error, SINESCOPE_ERROR, code, __VA_ARGS__), NULL)

/* Says where an error that is set already arose, and gives false. */
#define fail_within(error, ...) (g_prefix_error(error, __VA_ARGS__), false)

/* Ends every message about code that only a GPU can run. */
#define USE_A_GPU ": run this on a GPU"
