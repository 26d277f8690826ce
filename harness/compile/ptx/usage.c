#include "harness/compile/ptx/usage.h"

typedef struct {
    const PtxVariable *variable;
    PtxUsage usage;
    bool escapes; /* its address goes into memory or a call, where it is not followed */
    bool stores;  /* something is written to memory that could be the variable's */
} Search;

static bool points_to(const PtxVariable *from, const PtxVariable *to) {
    FOR_EACH_VALUE(const PtxPointer, pointer, from->pointers)
        if (pointer->target == to)
            return true;
    return false;
}

/* `derived` marks the registers that are computed from the variable's address. */
static bool holds_address(const Search *search, const PtxFunction *function, const bool *derived,
                          unsigned index) {
    const PtxOperand *operand = &g_array_index(function->operands, PtxOperand, index);
    for (unsigned i = 0; operand->kind == OPERAND_LIST && i < operand->count; i++)
        if (holds_address(search, function, derived, operand->index + i))
            return true;
    return operand->kind == OPERAND_REGISTER ? derived[operand->index]
                                             : operand->variable == search->variable;
}

/* Tells whether it has marked another register. */
static bool follow(Search *search, const PtxFunction *function, const PtxInstruction *instruction,
                   bool *derived) {
    const char *opcode = instruction->opcode;
    const bool writes = g_str_has_prefix(opcode, "st.") || g_str_has_prefix(opcode, "atom.") ||
                        g_str_has_prefix(opcode, "red.");
    search->stores |= writes && !strstr(opcode, ".param") && !strstr(opcode, ".local");
    const PtxOperand *operands = (const PtxOperand *)function->operands->data;
    bool marked = false;
    for (unsigned i = instruction->first; i < instruction->first + instruction->count; i++) {
        const PtxOperand *result = &operands[instruction->first];
        if (!holds_address(search, function, derived, i))
            continue;
        if (operands[i].bracketed)
            search->usage.written |= writes;
        else if (writes || result->kind != OPERAND_REGISTER)
            search->escapes = true;
        else if (!derived[result->index])
            marked = derived[result->index] = true;
    }
    return marked;
}

static void visit(Search *search, const PtxFunction *function) {
    FOR_EACH_VALUE(const PtxOperand, operand, function->operands) {
        const bool indirect = operand->variable && points_to(operand->variable, search->variable);
        search->escapes |= indirect;
        search->usage.used |= indirect || operand->variable == search->variable;
    }
    g_autofree bool *derived = g_new0(bool, function->registers->len + 1);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_VALUE(const PtxInstruction, instruction, function->instructions)
            changed |= follow(search, function, instruction, derived);
    }
}

static void reach(GPtrArray *reached, const PtxFunction *function) {
    if (function && !g_ptr_array_find(reached, function, NULL))
        g_ptr_array_add(reached, (void *)function);
}

GPtrArray *ptx_reached(const PtxModule *module, const char *const *roots) {
    GPtrArray *reached = g_ptr_array_new();
    for (; *roots; roots++)
        reach(reached, ptx_function(module, *roots));
    FOR_EACH(const PtxFunction, function, reached)
        FOR_EACH_VALUE(const PtxOperand, operand, function->operands)
            if (operand->kind == OPERAND_NAME)
                reach(reached, ptx_function(module, operand->name));
    return reached;
}

PtxUsage ptx_usage(const PtxModule *module, const char *const *roots, const PtxVariable *variable) {
    g_autoptr(GPtrArray) reached = ptx_reached(module, roots);
    Search search = {.variable = variable};
    FOR_EACH(const PtxFunction, function, reached)
        visit(&search, function);
    search.usage.written |= search.escapes && search.stores;
    return search.usage;
}
