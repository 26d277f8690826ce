#include "harness/compile/ptx/usage.h"

typedef struct {
    const PtxModule *module;
    const PtxVariable *variable;
    GHashTable *visited; /* functions */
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
    if (!function || !g_hash_table_add(search->visited, (void *)function))
        return;
    FOR_EACH_VALUE(const PtxOperand, operand, function->operands) {
        const bool indirect = operand->variable && points_to(operand->variable, search->variable);
        search->escapes |= indirect;
        search->usage.used |= indirect || operand->variable == search->variable;
        if (operand->kind == OPERAND_NAME)
            visit(search, ptx_function(search->module, operand->name));
    }
    g_autofree bool *derived = g_new0(bool, function->registers->len + 1);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_VALUE(const PtxInstruction, instruction, function->instructions)
            changed |= follow(search, function, instruction, derived);
    }
}

PtxUsage ptx_usage(const PtxModule *module, const char *const *roots, const PtxVariable *variable) {
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    Search search = {.module = module, .variable = variable, .visited = visited};
    for (; *roots; roots++)
        visit(&search, ptx_function(module, *roots));
    search.usage.written |= search.escapes && search.stores;
    return search.usage;
}
