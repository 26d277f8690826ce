/* Changes to a module, made to its text so that all else stays as nvcc wrote it. */
#pragma once

#include "harness/compile/ptx/module.h"

typedef struct PtxEdits PtxEdits;

/* It borrows the module. */
PtxEdits *ptx_edits_new(const PtxModule *module);
void ptx_edits_free(PtxEdits *edits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PtxEdits, ptx_edits_free)

/* Replaces a span, which overlaps no other that is replaced. */
void ptx_replace(PtxEdits *edits, PtxSpan span, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A span's text, with the replacements that lie within it. */
char *ptx_edited(PtxEdits *edits, PtxSpan span);

/* The module's text, with a __constant__ array made `size` bytes long and its uses moved `shift`
 * bytes into it. It has no initial value, and is defined even if it was only declared. */
char *ptx_resize(const PtxModule *module, const PtxVariable *array, size_t size, size_t shift);

/* The module's text, with a printf that prints nothing. */
char *ptx_silence(const PtxModule *module);

/* The module's text, without the names that nvcc makes from the path of its source. */
char *ptx_stable_text(const PtxModule *module);

/* Adds the module of a program's source, counted from 0, to that of those before it. A name that is
 * taken becomes the first of NAME$1, NAME$2 and so on that is free. */
void ptx_append(GString *whole, const char *part, unsigned number);
