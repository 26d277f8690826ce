/* An opcode such as "fma.rn.ftz.f32", taken apart. */
#pragma once

#include "harness/compile/steps/code.h"

/* The kinds of modifier. */
enum {
    HAS_ROUNDING = 1 << 0,
    HAS_INTEGRAL = 1 << 1,
    HAS_FTZ = 1 << 2,
    HAS_SATURATE = 1 << 3,
    HAS_RELU = 1 << 4,
    HAS_NAN = 1 << 5,
    HAS_CARRY = 1 << 6,
    HAS_COMPARISON = 1 << 7,
    HAS_LOGIC = 1 << 8,
    HAS_VECTOR = 1 << 9,
    HAS_SPACE = 1 << 10,
    HAS_HINT = 1 << 11, /* on caching or ordering, which cannot show when threads take turns */
};

typedef struct {
    char name[32];  /* the words that are neither type nor modifier: "mul.wide" */
    PtxType type;   /* the first, or PTX_OTHER */
    PtxType source; /* the last */
    unsigned has;
    Mode mode;
    unsigned parts;      /* of a vector; else 1 */
    bool global, shared; /* it names that state space */
    bool ordered, fence; /* it names a memory order; it is a fence, or that order has one */
    const char *logic;   /* "and", "or" or "xor", with HAS_LOGIC */
} Opcode;

Opcode opcode_split(const char *text);
