/* A method that runs in another process: a user's own program, or host code. docs/programs.md has
 * the protocol. Each batch is a head, of a uint32 count and an int32 parameter, and then the
 * inputs; its answer is the results, and then the head again. */
#pragma once

#include "harness/device/program.h"

/* As a command, this stands for whatever holds the other end of standard input, a socket. */
#define PEER_COMMAND "-"

/* For KIND_HOST and KIND_OUTSIDE. Processes start when they are first needed. */
Program *outside_program(const Method *method, GError **error);
