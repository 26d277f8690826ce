/* The form that the CPU backend runs and the prover reads: one routine with its calls expanded, as
 * a list of simple steps. It holds numbers and sinescope's own strings only, so no text of the PTX
 * can reach the C that is made of it. */
#pragma once

#include "harness/compile/ptx/module.h"
#include "harness/compile/steps/terms.h"

enum { STEP_LIMIT = 16384, REGISTER_LIMIT = 16384, CALL_DEPTH_LIMIT = 64 };

typedef struct {
    enum { VALUE_NONE, VALUE_REGISTER, VALUE_CONSTANT, VALUE_ADDRESS, VALUE_SPECIAL } kind;
    PtxType type;   /* as the step sees it, whatever the register was declared as */
    unsigned index; /* of the register, of the object whose address this is, or a SpecialRegister */
    uint64_t bits;  /* the constant, an offset from the address, or a register's stamp */
    bool negated;   /* of a predicate */
} Value;

/* Those of the grid have their axis in `bits`. */
typedef enum {
    SPECIAL_THREAD,
    SPECIAL_LANE,
    SPECIAL_ANSWER, /* of the barrier just passed */
    SPECIALS_BY_LANE,
    /* The rest are the same in every lane. */
    SPECIAL_THREADS = SPECIALS_BY_LANE,
    SPECIAL_BLOCK,
    SPECIAL_BLOCKS,
    SPECIAL_ACTIVE, /* the lanes that run this step together */
    SPECIAL_SIZE,   /* in bytes, of the object whose number is in `bits` */
} SpecialRegister;

typedef enum {
    STEP_COMPUTE, /* output = function(inputs) */
    STEP_MOVE,
    STEP_LOAD,    /* output = [inputs[0] + offset] */
    STEP_STORE,   /* [inputs[0] + offset] = inputs[1] */
    STEP_ATOMIC,  /* output = that place, which becomes function(output, the other inputs) */
    STEP_BRANCH,  /* to `target`; only if inputs[0], where there is one */
    STEP_FAULT,   /* likewise guarded */
    STEP_BARRIER, /* waits for a `meeting`, whose operands are the inputs */
    STEP_CALL,    /* does nothing, but marks where a called function starts or ends */
    STEP_EXIT,
} StepKind;

/* What the analyses must know of a function. */
typedef enum {
    ROLE_NONE,
    ROLE_ADD,
    ROLE_SUB,
    ROLE_MUL,
    ROLE_NEG,
    ROLE_ABS,
    ROLE_WIDEN,   /* a float to a double, as half of a conversion */
    ROLE_CONVERT, /* the other half, or all of one from an integer */
    ROLE_MAD,     /* a pointer may be the third input */
    ROLE_MASK,    /* a pointer stays one */
    ROLE_SELECT,  /* the output is one of the first two inputs */
    ROLE_SIGN,    /* a NaN's sign shows in the output */
    ROLE_DIVIDE,  /* ptxas expands it into code with branches */
} Role;

enum { STEP_INPUTS = 4 };

typedef struct {
    StepKind kind;
    const PtxInstruction *instruction; /* that it came from */
    Value output;
    Value inputs[STEP_INPUTS]; /* VALUE_NONE after the last */

    const char *function; /* in the run-time support, after the family of `type` */
    PtxType type;
    Mode mode;
    Role role;
    bool fusable;   /* it names no rounding, so ptxas may fuse it */
    bool hidden;    /* it is an fma whose result the C compiler might negate */
    bool canonical; /* a NaN result must have the card's bits */

    uint64_t offset;
    unsigned align;
    bool global;     /* its instruction is for global memory alone */
    bool banked;     /* it loads from a fixed place in a constant bank */
    bool atomic;     /* it is STEP_ATOMIC, or a load or store with a memory order */
    bool continues;  /* it is a later part of a vector */
    unsigned object; /* what the access must stay within; 0 if only its address can tell */

    unsigned target;
    FaultKind fault;
    Meeting meeting;
} Step;

typedef struct {
    GArray *steps;          /* Step; the last is STEP_EXIT */
    GArray *registers;      /* PtxType */
    bool method;            /* each thread maps an input to a result */
    unsigned input, result; /* a method's objects */
    bool writes;            /* to shared or global memory, possibly */
    bool fenced;            /* it has a fence, by which atomics can order other accesses */
    bool stores_pointer;    /* it may leave an address in global memory */
    const char *caveat;     /* why its bits might not be a GPU's, or NULL */
} Code;

void code_init(Code *code);
void code_clear(Code *code);

static inline Step *code_step(const Code *code, unsigned index) {
    return &g_array_index(code->steps, Step, index);
}

static inline bool value_is_register(Value value, unsigned index) {
    return value.kind == VALUE_REGISTER && value.index == index;
}

/* Whether the step after this one can follow it. */
bool step_falls_through(const Step *step);

/* The bytes that a load, store or atomic touches; 0 for any other step. */
unsigned step_access_width(const Step *step);

TouchKind step_touch(const Step *access);

bool type_is_float(PtxType type); /* halves and their pairs too */
bool type_is_c_float(PtxType type);
bool type_is_half(PtxType type);
bool type_is_signed(PtxType type);

PtxType unsigned_type(unsigned width);   /* of so many bits, from 8 to 64 */
PtxType type_without_sign(PtxType type); /* any but a signed one is left as it is */

/* The part of a Mode that describes a type. */
Mode type_mode(PtxType type);
