#include "harness/compile/ptx/module.h"

#include "reference/bits.h"

static const struct {
    const char *name;
    unsigned width;
} types[PTX_TYPES] = {
    [PTX_OTHER] = {"", 0},       [PTX_PRED] = {"pred", 1},  [PTX_B8] = {"b8", 8},
    [PTX_B16] = {"b16", 16},     [PTX_B32] = {"b32", 32},   [PTX_B64] = {"b64", 64},
    [PTX_U8] = {"u8", 8},        [PTX_U16] = {"u16", 16},   [PTX_U32] = {"u32", 32},
    [PTX_U64] = {"u64", 64},     [PTX_S8] = {"s8", 8},      [PTX_S16] = {"s16", 16},
    [PTX_S32] = {"s32", 32},     [PTX_S64] = {"s64", 64},   [PTX_F16] = {"f16", 16},
    [PTX_F16X2] = {"f16x2", 32}, [PTX_BF16] = {"bf16", 16}, [PTX_BF16X2] = {"bf16x2", 32},
    [PTX_F32] = {"f32", 32},     [PTX_F64] = {"f64", 64},
};

PtxType ptx_type_named(const char *name, size_t length) {
    for (PtxType type = 0; type < PTX_TYPES; type++)
        if (strlen(types[type].name) == length && memcmp(types[type].name, name, length) == 0)
            return type;
    return PTX_OTHER;
}

unsigned ptx_type_width(PtxType type) {
    return types[type].width;
}

uint64_t ptx_number_bits(const PtxOperand *number, PtxType type) {
    if (number->kind == OPERAND_F64 && ptx_type_width(type) == 32)
        return float_bits((float)bits_double(number->bits));
    if (number->kind == OPERAND_F32 && type == PTX_F64)
        return double_bits(bits_float((uint32_t)number->bits));
    return number->bits;
}

static void function_free(void *data) {
    PtxFunction *function = data;
    g_ptr_array_unref(function->results);
    g_ptr_array_unref(function->parameters);
    g_array_unref(function->registers);
    g_array_unref(function->instructions);
    g_array_unref(function->operands);
    g_free(function);
}

static void variable_free(void *data) {
    PtxVariable *variable = data;
    g_byte_array_unref(variable->initial);
    g_array_unref(variable->pointers);
    g_free(variable);
}

PtxModule *ptx_module_new(void) {
    PtxModule *module = g_new(PtxModule, 1);
    *module = (PtxModule){.functions = g_ptr_array_new_with_free_func(function_free),
                          .variables = g_ptr_array_new_with_free_func(variable_free),
                          .definitions = g_hash_table_new(g_str_hash, g_str_equal),
                          .names = g_string_chunk_new(4096)};
    return module;
}

void ptx_module_free(PtxModule *module) {
    if (!module)
        return;
    g_ptr_array_unref(module->functions);
    g_ptr_array_unref(module->variables);
    g_hash_table_unref(module->definitions);
    g_string_chunk_free(module->names);
    g_free(module->text);
    g_strfreev(module->options);
    g_free(module);
}

PtxFunction *ptx_add_function(PtxModule *module) {
    PtxFunction *function = g_new(PtxFunction, 1);
    *function = (PtxFunction){.name = "",
                              .most_threads = PTX_BLOCK_LIMIT,
                              .results = g_ptr_array_new(),
                              .parameters = g_ptr_array_new(),
                              .registers = g_array_new(FALSE, FALSE, sizeof(PtxType)),
                              .instructions = g_array_new(FALSE, FALSE, sizeof(PtxInstruction)),
                              .operands = g_array_new(FALSE, FALSE, sizeof(PtxOperand))};
    g_ptr_array_add(module->functions, function);
    return function;
}

PtxVariable *ptx_add_variable(PtxModule *module) {
    PtxVariable *variable = g_new(PtxVariable, 1);
    *variable = (PtxVariable){.name = "",
                              .initial = g_byte_array_new(),
                              .pointers = g_array_new(FALSE, FALSE, sizeof(PtxPointer))};
    g_ptr_array_add(module->variables, variable);
    return variable;
}

const PtxFunction *ptx_function(const PtxModule *module, const char *name) {
    return g_hash_table_lookup(module->definitions, name);
}
