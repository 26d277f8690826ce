/* The PTX instructions that the CPU runs exactly. */
#pragma once

#include "harness/compile/steps/opcode.h"

typedef struct Lowering Lowering;

typedef struct {
    const char *name;
    uint32_t types;     /* a bit for each PtxType that it takes */
    unsigned modifiers; /* the kinds that it may have */
    /* A letter for each operand, the destination first. t: of the instruction's type; w: twice as
     * wide; u: 32 bits, unsigned; p: a predicate. NULL where `lower` knows. */
    const char *operands;
    const char *function; /* in the run-time support */
    Role role;
    void (*lower)(Lowering *lowering); /* NULL for a single call of `function` */
} Instruction;

/* NULL if the instruction, its type or one of its modifiers has no exact model. */
const Instruction *instruction_find(const Opcode *opcode);

/* What a programmer would call the feature behind an opcode that is refused, or NULL. */
const char *instruction_feature(const char *opcode);
