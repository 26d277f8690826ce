/* Backends and methods for tests. Anything that goes wrong in these helpers fails the test. */
#pragma once

#include "harness/device/expression.h"
#include "harness/sweep/sweep.h"

/* The backend "gpu", "cpu" or "auto", which lasts as long as the process. Where there is no GPU,
 * asking for it skips the test and gives NULL. A case that asks for it has a path under /gpu/,
 * where `make test-gpu` finds it. */
const Device *fixture_device(const char *name);

/* The CPU with a compiler of the folder $SINESCOPE_TOOLKITS. Skips the test, and gives NULL, unless
 * that is there and takes this machine's g++. */
Device *fixture_toolkit(const char *name, int arch);

/* The range that `text` stands for in this type. */
Range fixture_range(const char *text, const Type *type);

/* Loads the method and sweeps it. */
SweepRecord *fixture_sweep(const Device *device, const Method *method, const SweepRequest *request);

/* The bit pattern of a number in this type. */
uint64_t fixture_bits(const char *text, const Type *type);

/* The machine code of a method with the kernels of kernels/wrap/`file`. It takes no card. */
GBytes *fixture_cubin(const Method *method, const char *file, int arch);

/* A kernel of this PTX on the CPU. */
Module *fixture_module(const char *ptx, const char *symbol, GError **error);
