/* How a solution's text becomes code: what stands around it, and whether its host code is kept. */
#pragma once

#include "harness/jobs/grader/exercise/exercise.h"

enum { COMPILE_SECONDS = 20 };

typedef struct {
    char *ptx;
    char *text;           /* all that was compiled */
    HostProgram *host;    /* NULL if it has no host code that can be run */
    bool own_main;        /* that starts at main, and not at a function that is given arrays */
    bool reads_arguments; /* by the look of its source */
} Build;

/* Compiles a source. With `host`, its host code is too, and the verdict is told if that cannot be
 * run. `build` starts as zeros, and must be cleared even if this fails. */
bool build_solution(Build *build, const Exercise *exercise, const Nvcc *nvcc, const Source *source,
                    bool host, Verdict *verdict, GError **error);
void build_clear(Build *build);

/* The same text again, with each function of the library left as a call. */
char *build_unoptimised(const Build *build, const Exercise *exercise, const Nvcc *nvcc,
                        const Source *source, GError **error);

/* What the compiler is told that a source is called. A real name could hold anything. */
#define STAND_IN "user-solution"

/* The status with which the host's entry says that there is no such function. */
enum { NO_SOLVE = 1 };
