/* What some functions, and all that they call, do with a variable. */
#pragma once

#include "harness/compile/ptx/module.h"

typedef struct {
    bool used;    /* they can come by its address */
    bool written; /* they may write to it */
} PtxUsage;

/* `roots` names the functions, and ends with NULL. */
PtxUsage ptx_usage(const PtxModule *module, const char *const *roots, const PtxVariable *variable);

/* Those functions and all that they may call, as PtxFunction. */
GPtrArray *ptx_reached(const PtxModule *module, const char *const *roots);
