/* A method, which is a CUDA expression, on a device. */
#pragma once

#include "harness/device/program.h"
#include "harness/device/setup.h"

/* The method as a program, its table filled. Fails as Device.load does. It has no checker, so
 * users' code takes program_open. */
Program *expression_program(const Device *device, const Method *method, GError **error);

/* The same from code that is prepared already. */
Program *expression_load(const Device *device, const Method *method, const Prepared *prepared,
                         GError **error);

/* The method joined to the kernels of kernels/wrap/`kernels`, its table filled. The device must be
 * one that can score. */
Module *expression_module(const Device *device, const Method *method, const char *kernels,
                          GError **error);

/* Does the slow part of either, the first where `kernels` is NULL, and leaves it in the cache. */
bool expression_build(const Device *device, const Method *method, const char *kernels,
                      GError **error);

/* The same for many, on all cores. Any failure is left for the loading to report. */
void expression_build_all(const Device *device, const GPtrArray *methods, const char *kernels,
                          Progress progress);
