/* Runs other programs, from argument lists. */
#pragma once

#include "harness/support/error.h"

typedef struct {
    const char *const *argv;
    const char *directory; /* NULL: the current one */
    const char *temporary; /* its TMPDIR: a scratch folder takes what it leaves when killed */
    unsigned seconds;      /* of CPU time, for it and for each of its children; 0: no limit */
    const char *advice;    /* how to get the program, for the message when it cannot start */
} Process;

/* A program that neither ends nor computes is given up after this many times its CPU time. */
enum { STALL_FACTOR = 6 };

/* Runs a program to its end and gives its stdout and stderr together, as UTF-8. *succeeded tells
 * whether it exited with status 0. Fails with ERROR_INPUT if it uses up its CPU time, and with
 * ERROR_MACHINE if it cannot start or stalls. Nothing that it starts outlives the call, or this
 * process. May be called from several threads. */
char *process_run(const Process *process, bool *succeeded, GError **error);

/* Kills every program that is still running. For a run that is about to be ended. */
void process_kill_all(void);
