/* One solution to an exercise, compiled: an author's or a student's. */
#pragma once

#include "harness/compile/ptx/module.h"
#include "harness/jobs/grader/exercise/values.h"
#include "harness/jobs/grader/run/build.h"

typedef struct {
    const Exercise *exercise;
    const Source *source; /* borrowed */
    bool kernel_alone;    /* it is judged as format 1 judges an exercise's own */
    Build *build;         /* a twin has none, and borrows its host program */
    PtxModule *ptx;
    const PtxVariable *table; /* NULL if the code has none */
    bool guarded;             /* it has an entry more than the exercise's */
    size_t padding;           /* entries before the table's first */
    double *entries;          /* what the kernel gets there, and then a guard entry */
    GHashTable *variables;    /* the others, as host code left them; NULL if it has not run */
    GHashTable *launched; /* the PtxFunctions that a host function has launched; NULL in a twin */
    bool cut_short;       /* that could not be run to its end */
    Kernel kernel;        /* its module is the solution's own */
} Solution;

/* Compiles a solution, loads it on the device and fills its table. What is wrong with the code goes
 * into the verdict, with NULL if it cannot run at all. *error is set only if the machine lacks
 * something. May run in several threads. */
Solution *solution_open(const Exercise *exercise, const Device *device, const Source *source,
                        bool kernel_alone, Verdict *verdict, GError **error);
void solution_free(Solution *solution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Solution, solution_free)

/* The solution as it gives one of the exercise's outputs. It borrows everything. */
Solution solution_for(const Solution *solution, const Exercise *output);

/* The same solution on another device; and the slow part of that, which may run ahead. */
Solution *solution_copy(const Solution *solution, const Device *device, GError **error);
bool solution_build(const Solution *solution, const Device *device, GError **error);

/* A twin whose table has zeros on both sides, so that a read out of bounds goes unnoticed as it
 * would on a card. Zero is the value that hides best: it is the sine of a full turn. NULL if there
 * is no table that the grader fills, or no room around it. */
Solution *solution_padded(const Solution *solution);

/* Gives the table, if there is one, these entries. They are one more than the exercise's size. */
bool solution_fill(const Solution *solution, const double *entries, GError **error);

/* Gives the other variables the values that a launch starts from. The CPU forgets what a launch
 * wrote to them, and a card does not. */
bool solution_reset(const Solution *solution, GError **error);

/* From now on the kernel is launched as it was here, and finds the same in its variables. The table
 * is left as it is. */
void solution_adopt(Solution *solution, const HostEvent *launch);

/* Runs it on n angles, as kernel_run does. The caller clears `run`, which may be NULL. */
bool solution_run(const Solution *solution, const double *angles, double *results, size_t n,
                  KernelRun *run, GError **error);

/* Whether the entry has an instruction that may touch the variable, which may be NULL. */
bool solution_uses(const Solution *solution, const PtxVariable *variable);

/* The symbol of the graded kernel. Where the entry is host code, those of the kernels that it has
 * launched, and until it has launched any, of all. */
GStrv solution_kernels(const Solution *solution);
