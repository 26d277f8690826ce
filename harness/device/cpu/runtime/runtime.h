/* Run-time support for translated PTX. Every translation includes this file and nothing else.
 *
 * An instruction is a call of <family>_<function>(operands..., mode), where the family is int, f32,
 * f64 or half and harness/device/cpu/translate/instructions.c names the function. No operand,
 * however wild, may lead to behaviour that C leaves undefined. */
#pragma once

#include "floats.h"
#include "halves.h"
#include "integers.h"
#include "memory.h"
#include "sfu.h"
