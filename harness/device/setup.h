/* A method's code, with what its variables are to hold: its table, and all that its host_setup has
 * put there. That runs once, against the stand-in runtime. */
#pragma once

#include "harness/compile/compile.h"
#include "harness/device/device.h"

typedef struct {
    PtxModule *ptx;
    GHashTable *filled; /* a variable's name in the source to its GBytes; NULL without a setup */
    const char *caveat; /* of kernels that the setup launched */
} Prepared;

/* `prepared` starts as zeros, and must be cleared even if this fails. */
bool prepare(Prepared *prepared, const Device *device, const Method *method, GError **error);
void prepared_clear(Prepared *prepared);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Prepared, prepared_clear)

/* A text that differs where the code or those values do. */
char *prepared_identity(const Prepared *prepared);

/* Loads `source`, which holds that code, and fills its variables. */
Module *prepared_load(const Prepared *prepared, const Device *device, const Method *method,
                      const ModuleSource *source, GError **error);
