/* From steps to C. */
#pragma once

#include "harness/device/cpu/translate/objects.h"

/* Appends a Routine called routine_<number>. Gives the bytes that each thread needs in
 * Pass.threads, which is 0 without barriers. */
size_t emit_routine(GString *text, const Code *code, const GArray *objects, unsigned number);
