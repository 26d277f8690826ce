/* What the stand-in's files share. They are linked into a user's program and confined with it, so
 * nothing depends on their being obeyed. */
#pragma once

#include "channel.h"

/* Sends a request and waits for its reply. Safe in a signal handler. */
Reply sinescope_ask(const Request *request);

#define WORD(value) ((uint64_t)(uintptr_t)(value))
