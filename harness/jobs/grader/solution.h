/* One solution to an exercise, compiled: an author's or a student's. */
#pragma once

#include "harness/compile/ptx/module.h"
#include "harness/device/kernel.h"
#include "harness/jobs/grader/exercise.h"
#include "harness/jobs/grader/verdict.h"

enum { COMPILE_SECONDS = 20 };

typedef struct {
    const Exercise *exercise;
    PtxModule *ptx;
    const PtxVariable *table; /* NULL if the code has none */
    Kernel kernel;            /* its module is the solution's own */
} Solution;

/* Compiles a solution, loads it on the device and fills its table. What is wrong with the code goes
 * into the verdict, with NULL if it cannot run at all. *error is set only if the machine lacks
 * something. May run in several threads. */
Solution *solution_open(const Exercise *exercise, const Device *device, const Source *source,
                        Verdict *verdict, GError **error);
void solution_free(Solution *solution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Solution, solution_free)

/* The same solution on another device; and the slow part of that, which may run ahead. */
Solution *solution_copy(const Solution *solution, const Device *device, GError **error);
bool solution_build(const Solution *solution, const Device *device, GError **error);

/* A twin whose table has zeros on both sides, so that a read out of bounds goes unnoticed as it
 * would on a card. Zero is the value that hides best: it is the sine of a full turn. NULL if there
 * is no table, or no room around it. */
Solution *solution_padded(const Solution *solution);

/* Gives the table, if there is one, these entries. */
bool solution_fill(const Solution *solution, const float *entries, GError **error);

/* Whether the kernel has an instruction that may read the table. */
bool solution_reads_table(const Solution *solution);
