/* The GPU backend, and the card under it. */
#pragma once

#include "harness/device/device.h"
#include "harness/device/gpu/driver.h"

/* Threads in a block, as in kernels/wrap/joined.cuh. */
enum { GPU_BLOCK = 256 };

/* A kernel that runs this long is taken to be endless. */
enum { GPU_PATIENCE_SECONDS = 20 };

typedef struct {
    Device device;
    int own_arch; /* cubins are for this; backend.arch, which PTX is for, may be older */
    int processors;
    Handle start, stop;                            /* events around the last launch */
    DevicePointer tiles, scores, open, open_count; /* room for one batch */
    DevicePointer values;                          /* room for GPU_VALUES inputs */
} Gpu;

enum { GPU_VALUES = 1 << 22 };

/* Opens a card, as DeviceChoice numbers them; `arch` may be 0 for its own. The caller sets the
 * backend's nvcc. Fails with ERROR_UNSUPPORTED if there is no card that this nvcc's code can run
 * on; *present then tells whether there is any. */
Device *gpu_open(const Nvcc *nvcc, int arch, unsigned card, bool *present, GError **error);

/* Launches `blocks` blocks and waits for them. *seconds, unless NULL, is their time on the card. */
bool gpu_launch(const Gpu *gpu, Handle kernel, unsigned blocks, unsigned threads, void **arguments,
                double *seconds, GError **error);

/* Frees device memory; 0 is none. After an endless kernel this would block, so it does nothing. */
void gpu_release(DevicePointer memory);

/* Whether a kernel is still running that will never end. Only the process's exit stops it. */
bool gpu_is_stuck(void);
