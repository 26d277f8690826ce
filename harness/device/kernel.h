/* A whole kernel (const float *angles, float *results, int n), run as it stands. */
#pragma once

#include "harness/device/program.h"

/* What faults call its two arrays. */
#define ANGLES "angles"
#define RESULTS "results"

typedef struct {
    Module *module;
    const char *symbol;
    uint32_t threads; /* in a block; there are as many blocks as n needs */
    uint64_t fuel;    /* as in Launch, as is the next */
    bool spot_check;
} Kernel;

/* Launches it on arrays of just n floats. Results begin as UNWRITTEN. `fault` may be NULL. */
bool kernel_run(const Kernel *kernel, const float *angles, float *results, int n, Fault *fault,
                GError **error);

/* The kernel as a program for the method's target. It borrows the module and the method. Each fault
 * whose thread is known sets *fault_input to that thread's angle. */
Program *kernel_program(const Kernel *kernel, const Method *method, float *fault_input,
                        GError **error);
