/* What ptxas knows of a routine's registers before it runs. */
#pragma once

#include "harness/compile/steps/code.h"

typedef struct Constants Constants;

/* With `folding`, also sets MODE_FOLDED in each step whose inputs are all constant. */
Constants *constants_find(Code *code, bool folding);
void constants_free(Constants *constants);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Constants, constants_free)

bool constants_written_once(const Constants *constants, unsigned reg);

/* Whether ptxas can compute the value. */
bool constants_known(const Constants *constants, Value value);

/* Whether the value is this constant, or one that ptxas computes and that might be. */
bool constants_may_be(const Constants *constants, Value value, uint64_t bits);

/* Whether an instruction can name the value without a register: a constant, or a fixed place in
 * constant memory. */
bool constants_in_place(const Constants *constants, Value value);

/* A float constant's value if it is a power of two from 1/8 to 8, of either sign; else 0. */
double constants_power(const Constants *constants, Value value);

/* 1 in a float type. */
Value constant_one(PtxType type);

/* Whether both are copies of one value. */
bool constants_same(const Constants *constants, Value first, Value second);
