/* A method, compiled alone with its own flags to the PTX that both backends run. */
#pragma once

#include "harness/compile/nvcc.h"
#include "harness/compile/ptx/module.h"

/* The module defines two functions:
 *
 *     .func (.param .b64) sinescope_method(.param .b64)   input bits to result bits
 *     .func sinescope_setup()                             once by every thread of a block, first */
#define METHOD_FUNCTION "sinescope_method"
#define SETUP_FUNCTION "sinescope_setup"

/* Fails with ERROR_INPUT if the code does not compile, or if what would run is not what it says:
 * see nvcc_job.h and tables.h. */
PtxModule *method_compile(const Method *method, const Nvcc *nvcc, int arch, GError **error);
