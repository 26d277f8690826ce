/* Runs other programs, from argument lists. */
#pragma once

#include "harness/support/error.h"

typedef struct {
    const char *const *argv;
    const char *directory; /* NULL: the current one */
    const char *temporary; /* its TMPDIR: a scratch folder takes what it leaves when killed */
    unsigned seconds;      /* of CPU time, for it and for each of its children; 0: no limit */
    const char *advice;    /* how to get the program, for the message when it cannot start */

    /* Unless this is NULL, the program is confined. Each of its processes has CONFINED_MEMORY, and
     * files of CONFINED_FILE bytes. Where the kernel has Landlock, it reads only these files and
     * folders, and writes only in `temporary`. Its messages are in English. */
    const char *const *readable;
} Process;

enum { CONFINED_MEMORY = 1 << 30, CONFINED_FILE = 128 << 20 };

/* A program that neither ends nor computes is given up after this many times its CPU time. */
enum { STALL_FACTOR = 6 };

/* Runs a program to its end and gives its stdout and stderr together, as UTF-8. *succeeded tells
 * whether it exited with status 0. Fails with ERROR_INPUT if it uses up its CPU time, and with
 * ERROR_MACHINE if it cannot start or stalls. Nothing that it starts outlives the call, or this
 * process. May be called from several threads. */
char *process_run(const Process *process, bool *succeeded, GError **error);

/* A program that runs beside this one. */
typedef struct Running Running;

/* Starts one with `channel` as its standard input and output. Its stderr can be read from *messages
 * until it is ended. */
Running *process_start(const Process *process, int channel, int *messages, GError **error);

/* Gives it so long to end by itself, kills what is left, and frees it. Gives its wait status, or -1
 * if it had not ended. */
int process_end(Running *job, unsigned milliseconds);

/* Whether a confined program gets all of CONFINED_MEMORY and CONFINED_FILE, and not a lower limit
 * that this process has. */
bool process_limits_are_own(void);

/* Whether the kernel has Landlock. */
bool process_can_hide_files(void);

/* Lowers one of this process's resource limits for good, unless it is lower already. Safe in a
 * child that has yet to exec. */
bool process_lower_limit(int resource, size_t most);

/* Kills every program that is still running. For a run that is about to be ended. */
void process_kill_all(void);
