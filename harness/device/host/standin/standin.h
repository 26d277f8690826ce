/* What the stand-in's files share. They are linked into a user's program and confined with it, so
 * nothing depends on their being obeyed. */
#pragma once

#include "channel.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

#define WORD(value) ((uint64_t)(uintptr_t)(value))
#define REQUEST(ask, ...) (&(Request){ask, .arguments = {__VA_ARGS__}})

/* Sends a request, with this stack unless it has one, and waits. Safe in a signal handler. */
Reply sinescope_ask(Request *request);

/* Stands in for a system call that the filter has stopped, and gives its result. */
long sinescope_system_call(long number, const long arguments[3]);

/* The time in milliseconds, which is one more at each reading. */
uint64_t sinescope_tick(void);
