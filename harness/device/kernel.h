/* Code that turns an array of angles into arrays of results, run as it stands: a kernel, or a host
 * function that launches its own. */
#pragma once

#include "harness/device/host/host.h"
#include "harness/device/program.h"

/* What a parameter is for. The arrays come first, in the order of HostCall.buffers. */
typedef enum { TAKES_ANGLES, TAKES_RESULTS, TAKES_COSINES, TAKES_COUNT, TAKES_KINDS } Takes;

typedef struct {
    Format input, format; /* of the angles, and of the results */
    unsigned count;
    Takes order[TAKES_KINDS];
    const char *names[TAKES_KINDS]; /* what faults call them; NULL for one that it lacks */
} Signature;

typedef struct {
    const Device *device;
    const Signature *signature;
    Takes output; /* the array that is wanted */
    uint64_t fuel_per_thread;
    bool spot_check; /* as in Launch */

    size_t slack; /* elements that each array has past n, so that an overrun goes unnoticed */

    HostProgram *host; /* if set, its entry is called, and the rest is not used */
    HostCall call;     /* what that gets beside the arrays */

    Module *module;
    const char *symbol;
    size_t count_size; /* in bytes */
    /* Where the grid's x is 0, it has as many blocks as n needs at an element for each thread. */
    Shape grid, block;
    size_t dynamic_shared;
} Kernel;

/* One run, on arrays of just n values. */
typedef struct {
    const uint64_t *xs;
    uint64_t *ys; /* they begin as kernel_unwritten */
    size_t n;
    bool count_writes;
    uint64_t *cosines; /* unless NULL, it gets that array too */

    uint32_t most_written; /* if counted: see Launch */
    Fault fault;
    /* Whether that fault comes of one angle, wherever it stands, and then which. */
    bool has_culprit;
    uint64_t culprit;
    HostTrace *trace; /* of host code */
} KernelRun;

void kernel_run_clear(KernelRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KernelRun, kernel_run_clear)

/* A NaN that no arithmetic gives. */
uint64_t kernel_unwritten(Format format);

/* Fails with ERROR_FAULT after a kernel's fault, and if host code does not return. */
bool kernel_run(const Kernel *kernel, KernelRun *run, GError **error);

/* The kernel as a program for the method's target. It borrows the method and what the kernel
 * points to. Each fault that comes of one angle sets *fault_input to it. */
Program *kernel_program(const Kernel *kernel, const Method *method, double *fault_input,
                        GError **error);
