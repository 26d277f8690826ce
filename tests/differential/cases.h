/* Small pieces of device code, each of up to three operands, for both backends to run. */
#pragma once

#include "harness/support/error.h"
#include "reference/bits.h"
#include "tests/differential/operands.h"

enum { POINTS = 3 * EDGES * EDGES }; /* for each case */

typedef struct {
    const char *name;      /* as in PTX: "f16x2" */
    const char *cuda_name; /* "__half2" */
    unsigned pool;
    int width;
    Format lane; /* of each float in it; all zero for an integer */
} ValueType;

typedef enum { DRAW_ANY, DRAW_ZERO, DRAW_MINUS_ONE, DRAW_OTHER } Draw;

typedef struct {
    char *name; /* what a mismatch is reported as */
    char *code; /* statements that set y from a, b and c */
    bool ptx;   /* then the variables are unsigned integers, whatever their types */
    int oldest_arch;
    const ValueType *result;
    const ValueType *operands[OPERANDS]; /* NULL after the last */
    Draw draws[OPERANDS];
} Case;

/* The type must exist. */
const ValueType *value_type(const char *name);

/* The bits, with all ones in each lane that is a NaN. */
uint64_t value_canonical(const ValueType *type, uint64_t bits);

/* Whether two results are the same bits, or NaNs in the lanes where they are not. */
bool value_same(const ValueType *type, uint64_t first, uint64_t second);

/* An empty array that owns its cases. */
GPtrArray *cases_new(void);

/* The cases of instructions.txt or constructs.txt. */
GPtrArray *cases_read(const char *name, bool ptx);

/* Random expressions that probe which operations ptxas fuses. */
GPtrArray *cases_random(guint32 seed, int count);

/* CUDA that defines dispatch(x), which runs the case whose position in `cases` x carries. */
char *cases_source(const GPtrArray *cases);

/* Input `point` for the case at that position. The first EDGES^2 pair all edge values. */
uint64_t case_input(const Case *item, unsigned position, unsigned point);
