/* The memory in which one host thread runs an image: its own shared memory, and its own copy of
 * each global variable that the code may write. */
#pragma once

#include "harness/device/cpu/image.h"
#include "harness/device/device.h"

typedef struct Machine Machine;

/* It borrows the image. */
Machine *machine_new(const Image *image, size_t dynamic_shared);
void machine_free(Machine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)

/* Gives a kernel's parameter a value of its size, or a pointer to a buffer. All is borrowed. */
void machine_set_value(Machine *machine, size_t parameter, void *value);
void machine_set_buffer(Machine *machine, size_t parameter, const KernelArgument *argument);

/* Makes a global or constant variable lie in these bytes, which are borrowed. */
void machine_set_variable(Machine *machine, const LentVariable *variable);

typedef struct {
    Shape blocks, threads;
    int64_t fuel;    /* for each block */
    bool spot_check; /* as in Launch */
    int64_t *work;   /* likewise */
} Grid;

/* Counts the writes to the buffer that this parameter has. Each launch then sets *most to the most
 * entries that one thread wrote. */
void machine_count_writes(Machine *machine, size_t parameter, uint32_t *most);

/* Notes which bytes of the buffers and variables a routine touches from now on, and lists them. */
void machine_note_touches(Machine *machine, unsigned routine);
void machine_list_touches(const Machine *machine, GArray *extents);

/* Runs a kernel. The last block's shared memory stays as it left it. Out of work, it gives false
 * and no fault. */
bool machine_launch(Machine *machine, unsigned routine, Grid grid, Fault *fault);

/* Runs a method on each input, as one launch of blocks of one warp. A fault is that of the first
 * input with one.
 */
bool machine_evaluate(Machine *machine, unsigned routine, const uint64_t *xs, uint64_t *ys,
                      uint32_t count, Fault *fault);
