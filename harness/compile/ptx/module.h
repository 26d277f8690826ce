/* A PTX module as data. It holds the syntax, with names resolved; what an instruction means is
 * left to harness/compile/steps/. */
#pragma once

#include "harness/support/error.h"

#include <stdint.h>

enum {
    PTX_TEXT_LIMIT = 16 << 20,
    PTX_TOKEN_LIMIT = 1 << 16,
    PTX_NESTING_LIMIT = 64,
    PTX_PARAMETER_LIMIT = 1024,
    PTX_BLOCK_LIMIT = 1024,  /* threads */
    PTX_POINTER_LIMIT = 256, /* in one variable's initial value; with more, it is opaque */
};

typedef enum {
    PTX_OTHER, /* such as .b128 or .texref */
    PTX_PRED,
    PTX_B8,
    PTX_B16,
    PTX_B32,
    PTX_B64,
    PTX_U8,
    PTX_U16,
    PTX_U32,
    PTX_U64,
    PTX_S8,
    PTX_S16,
    PTX_S32,
    PTX_S64,
    PTX_F16,
    PTX_F16X2,
    PTX_BF16,
    PTX_BF16X2,
    PTX_F32,
    PTX_F64,
    PTX_TYPES
} PtxType;

/* The type named by these characters, without a dot; else PTX_OTHER. */
PtxType ptx_type_named(const char *name, size_t length);
unsigned ptx_type_width(PtxType type); /* in bits */

typedef enum { PTX_GLOBAL, PTX_CONST, PTX_SHARED, PTX_LOCAL, PTX_PARAM } PtxSpace;

/* A part of the module's text, by its offsets. */
typedef struct {
    int start, end;
} PtxSpan;

typedef struct PtxVariable PtxVariable;

/* An address among a variable's initial bytes. Those bytes hold the offset to add to it. */
typedef struct {
    size_t position;
    const PtxVariable *target;
} PtxPointer;

struct PtxVariable {
    const char *name;
    PtxSpace space;
    uint64_t size; /* in bytes; 0 for an array of open size */
    bool external;
    bool opaque;         /* of a type, or with an initial value, that this struct cannot hold */
    GByteArray *initial; /* at most `size` bytes; zeros follow */
    GArray *pointers;    /* PtxPointer */
    PtxSpan span;        /* at the top level: the whole declaration */
};

typedef enum {
    OPERAND_REGISTER, /* `index` into the function's registers */
    OPERAND_INTEGER,  /* `bits`, as are the next two */
    OPERAND_F32,
    OPERAND_F64,
    OPERAND_VARIABLE,
    OPERAND_LABEL, /* `index` of an instruction, or their count for the function's end */
    OPERAND_NAME,  /* any other `name`: a function, %tid.x, _ */
    OPERAND_LIST,  /* {a, b}, (a, b) or a|b: `count` of the function's operands from `index` */
} PtxOperandKind;

typedef struct {
    PtxOperandKind kind;
    bool negated;   /* !p */
    bool bracketed; /* [a+4] */
    unsigned index, count;
    uint64_t bits; /* of a number; for others, the offset added */
    const char *name;
    const PtxVariable *variable;
    PtxSpan span; /* of a number, or a name with its offset */
} PtxOperand;

typedef struct {
    const char *opcode; /* "ld.param.f32"; ".branchtargets" for the table of a brx.idx */
    unsigned line;
    int guard;             /* the operand after @, or -1 */
    unsigned first, count; /* of the function's operands */
    PtxSpan span;          /* from the opcode to the semicolon */
} PtxInstruction;

typedef struct {
    const char *name;
    bool kernel;
    bool defined;
    uint32_t most_threads;           /* in a block: less than the limit under __launch_bounds__ */
    GPtrArray *results, *parameters; /* PtxVariable */
    GArray *registers;               /* the PtxType of each one in use */
    GArray *instructions;            /* PtxInstruction */
    GArray *operands;                /* PtxOperand */
    PtxSpan span, body;              /* all of it; and from brace to brace */
} PtxFunction;

typedef struct {
    GPtrArray *functions; /* PtxFunction, in order; a prototype is one of its own */
    GPtrArray *variables; /* PtxVariable, of every scope */
    GHashTable *definitions;
    GStringChunk *names;
    char *text;           /* what was parsed */
    PtxSpan span, header; /* all of that; and up to the end of .address_size */
    GStrv options;        /* what ptxas is to be told when it assembles this; may be NULL */
} PtxModule;

/* Fails with ERROR_INPUT, naming the line. Any text is safe to give. */
PtxModule *ptx_parse(const char *text, GError **error);

PtxModule *ptx_module_new(void);
void ptx_module_free(PtxModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PtxModule, ptx_module_free)

/* These add an empty one, which the module owns. */
PtxFunction *ptx_add_function(PtxModule *module);
PtxVariable *ptx_add_variable(PtxModule *module);

/* The function of this name that has a body, or NULL. */
const PtxFunction *ptx_function(const PtxModule *module, const char *name);

static inline const PtxOperand *ptx_operand(const PtxFunction *function,
                                            const PtxInstruction *instruction, unsigned index) {
    return &g_array_index(function->operands, PtxOperand, instruction->first + index);
}

/* A number operand's bits as a value of `type`: a float is converted to a float type's width. */
uint64_t ptx_number_bits(const PtxOperand *number, PtxType type);

/* The name that the programmer wrote for a symbol: "ns::table", "lookupSine". */
char *ptx_demangle(const char *symbol);

/* The types of a function's parameters, as "float const*", if its symbol tells them; else none. */
GStrv ptx_parameter_types(const char *symbol);

/* Such a name without its namespaces. */
const char *ptx_unqualified(const char *name);

/* Whether the programmer would call the symbol so, with or without its namespaces, and without
 * a template's arguments. */
bool ptx_is_named(const char *symbol, const char *name);
