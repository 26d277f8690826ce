/* The rewritings by which ptxas changes a result's bits. docs/cpu-backend.md states the rules. */
#pragma once

#include "harness/device/cpu/translate/code.h"

/* Marks what ptxas computes from constants, and fuses the products that it fuses. Where the rules
 * do not tell, sets the code's caveat. */
void fuse(Code *code, GStrv ptxas_options);
