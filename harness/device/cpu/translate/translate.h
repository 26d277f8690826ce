/* Translates functions of a PTX module to C. */
#pragma once

#include "harness/compile/steps/confirm.h"
#include "harness/compile/steps/objects.h"

enum { ROUTINE_LIMIT = 2 };

/* A function to make a Routine of. Only the first may have parameters, unless it is a method. */
typedef struct {
    const PtxFunction *function; /* NULL after the last */
    bool method;                 /* from 64 bits to 64 bits; else a kernel, or run as one */
    Assembler assembler;
} Root;

typedef struct {
    char *source; /* includes RUNTIME_FOLDER/runtime.h, and defines routine_<n> for root n */
    unsigned routine_count;
    Code codes[ROUTINE_LIMIT];
    GArray *objects;             /* Object; they borrow the module's variables */
    bool stores_pointer, fenced; /* as in Code, of any root */
    const char *caveat;          /* why the bits might not be a GPU's, or NULL */
} Translation;

#define RUNTIME_FOLDER "harness/device/cpu/runtime"

/* Takes only what the roots can reach. What has no exact model, or passes a limit of this backend,
 * fails with ERROR_UNSUPPORTED; what no GPU would take, with ERROR_INPUT. */
Translation *translate(const PtxModule *module, const Root roots[ROUTINE_LIMIT], GError **error);
void translation_free(Translation *translation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Translation, translation_free)
