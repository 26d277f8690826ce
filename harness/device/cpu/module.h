/* Runs whole kernels on the CPU, with the bits that a GPU would give.
 *
 *     module = cpu_module_read(ptx)          then pick one of module->entries
 *     cpu_module_compile(module, entry)
 *     cpu_module_fill(module, variable, ...)
 *     cpu_module_launch(module, &launch, ...)   any number of times, from any threads at once
 *
 * The PTX need not be trusted. It can reach no memory but its own variables and the launch's
 * buffers, and it always ends. docs/cpu-backend.md lists the limits. */
#pragma once

#include "harness/compile/ptx/module.h"
#include "harness/device/cpu/fault.h"

enum { CPU_BLOCK_LIMIT = 1024, CPU_DYNAMIC_SHARED_LIMIT = 48 << 10 };

typedef struct {
    char *name;         /* as in the source: "lookupSine" */
    const char *symbol; /* as in the PTX: "_Z10lookupSinePKfPfi" */
    size_t parameter_count;
    size_t *parameter_sizes; /* in bytes */
} CpuEntry;

/* A __device__, __constant__ or __shared__ variable. */
typedef struct {
    char *name;                     /* as in the source, with any namespace */
    const PtxVariable *declaration; /* its symbol (`name`), space, size and initial bytes */
} CpuVariable;

typedef struct {
    GPtrArray *entries;   /* CpuEntry, one for each kernel */
    GPtrArray *variables; /* CpuVariable */

    PtxModule *ptx;
    const CpuEntry *entry; /* the one compiled */
    struct Image *image;
} CpuModule;

/* Only parses. Fails with ERROR_INPUT. */
CpuModule *cpu_module_read(const char *ptx, GError **error);
void cpu_module_free(CpuModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CpuModule, cpu_module_free)

/* The first of this name or symbol, or NULL. */
const CpuEntry *cpu_module_entry(const CpuModule *module, const char *name);
const CpuVariable *cpu_module_variable(const CpuModule *module, const char *name);

/* Makes one kernel, and what it calls, ready to launch, in place of any earlier one; all below
 * needs this done. Fails with ERROR_UNSUPPORTED if the code needs a GPU, and
 * with ERROR_INPUT if no GPU would take it either. */
bool cpu_module_compile(CpuModule *module, const CpuEntry *entry, GError **error);

/* Why the kernel's bits might not be a GPU's, as a sentence; else NULL. */
const char *cpu_module_caveat(const CpuModule *module);

/* Whether the kernel has an instruction that may read the variable. */
bool cpu_module_reads(const CpuModule *module, const CpuVariable *variable);

/* Sets all of a __device__ or __constant__ variable; not while a launch runs. Every launch starts
 * from these values: what a kernel writes to a variable lasts until its launch ends. */
bool cpu_module_fill(CpuModule *module, const CpuVariable *variable, const void *data, size_t size,
                     GError **error);

/* A buffer that the kernel gets a pointer to or, without a name, a value. */
typedef struct {
    const char *name; /* what faults call the buffer */
    void *data;
    size_t size; /* in bytes; a value's must be its parameter's */
    bool read_only;
} CpuArgument;

/* The grid and its blocks have one dimension: y and z indices read as 0, and sizes as 1. */
typedef struct {
    uint32_t blocks, threads; /* as in <<<blocks, threads, dynamic_shared>>> */
    size_t dynamic_shared;
    const CpuArgument *arguments;
    size_t argument_count;
    /* A block is taken to be endless once its threads' loops have run this many instructions.
     * 0 means DEFAULT_FUEL, which is a fraction of a second. */
    uint64_t fuel;
} CpuLaunch;

/* Runs the blocks in order on the calling thread, and in each the threads in order from barrier to
 * barrier. A block finds its shared memory filled with 0xff, which as a float is NaN. printf
 * prints nothing.
 *
 * The first fault ends the launch with ERROR_FAULT, and fills *fault unless that is NULL.
 * Arguments that do not suit the kernel fail with ERROR_INPUT and leave FAULT_NONE there. */
bool cpu_module_launch(const CpuModule *module, const CpuLaunch *launch, CpuFault *fault,
                       GError **error);
