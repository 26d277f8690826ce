/* One solution to an exercise, compiled: an author's or a student's. */
#pragma once

#include "harness/device/cpu/module.h"
#include "harness/device/gpu/module.h"
#include "harness/jobs/grader/exercise.h"
#include "harness/jobs/grader/verdict.h"

enum { COMPILE_SECONDS = 20 };

/* What faults call the kernel's two buffers. */
#define ANGLES "angles"
#define RESULTS "results"

typedef struct {
    const Exercise *exercise;
    char *ptx;
    CpuModule *cpu;
    const CpuEntry *entry;
    const CpuVariable *table; /* NULL if the code has none */

    GBytes *cubin;  /* NULL until solution_assemble */
    GpuModule *gpu; /* NULL until solution_load */
    Handle kernel;
} Solution;

/* Compiles a solution for the CPU and fills its table. What is wrong with the code goes into the
 * verdict, with NULL if it cannot run at all. *error is set only if the machine lacks something.
 * May run in several threads. */
Solution *solution_open(const Exercise *exercise, const Nvcc *nvcc, const Source *source,
                        Verdict *verdict, GError **error);
void solution_free(Solution *solution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Solution, solution_free)

/* A twin whose table has zeros on both sides, so that a stray read goes unnoticed as it would on a
 * card. Zero is the stray value that hides best: it is the sine of a full turn. NULL if there is no
 * table, or no room around it. */
Solution *solution_padded(const Solution *solution);

/* Gives the CPU's copy of the table these entries. */
void solution_fill(Solution *solution, const float *entries);

/* Launches the kernel on the CPU with buffers of just n floats. Results begin as UNWRITTEN. */
bool solution_run(const Solution *solution, const float *angles, float *results, int n,
                  CpuFault *fault);

/* Makes the code for a card. May run in several threads. */
bool solution_assemble(Solution *solution, const Gpu *gpu, GError **error);

/* Loads that code, and fills its table. This and the next two belong to the card's own thread. */
bool solution_load(Solution *solution, GError **error);
bool solution_launch(const Solution *solution, const Gpu *gpu, DevicePointer angles,
                     DevicePointer results, int n, GError **error);

/* As solution_run, on the card. */
bool solution_run_gpu(const Solution *solution, const Gpu *gpu, const float *angles, float *results,
                      int n, GError **error);

/* The backend's card, or NULL on the CPU. */
const Gpu *device_gpu(const Device *device);
