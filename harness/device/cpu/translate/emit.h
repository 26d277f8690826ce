/* From steps to C. */
#pragma once

#include "harness/device/cpu/translate/writer.h"

/* Appends a Routine called routine_<number>. */
void emit_routine(GString *text, const Code *code, const GArray *objects, unsigned number);

/* Writes the step at hand, if it computes, moves or touches memory. */
void emit_data_step(Writer *writer, const Step *step);
