#include "harness/compile/steps/code.h"

void code_init(Code *code) {
    *code = (Code){.steps = g_array_new(FALSE, FALSE, sizeof(Step)),
                   .registers = g_array_new(FALSE, FALSE, sizeof(PtxType))};
}

void code_clear(Code *code) {
    g_clear_pointer(&code->steps, g_array_unref);
    g_clear_pointer(&code->registers, g_array_unref);
}

bool step_falls_through(const Step *step) {
    if (step->kind == STEP_BRANCH || step->kind == STEP_FAULT)
        return step->inputs[0].kind != VALUE_NONE;
    return step->kind != STEP_EXIT;
}

unsigned step_access_width(const Step *step) {
    if (step->kind == STEP_STORE || step->kind == STEP_ATOMIC)
        return ptx_type_width(step->inputs[1].type) / 8;
    return step->kind == STEP_LOAD ? ptx_type_width(step->output.type) / 8 : 0;
}

TouchKind step_touch(const Step *access) {
    return access->atomic ? TOUCH_ATOMIC : access->kind == STEP_LOAD ? TOUCH_READ : TOUCH_WRITE;
}

bool type_is_float(PtxType type) {
    return type >= PTX_F16;
}

bool type_is_c_float(PtxType type) {
    return type == PTX_F32 || type == PTX_F64;
}

bool type_is_half(PtxType type) {
    return type >= PTX_F16 && type <= PTX_BF16X2;
}

bool type_is_signed(PtxType type) {
    return type >= PTX_S8 && type <= PTX_S64;
}

PtxType unsigned_type(unsigned width) {
    return PTX_U8 + g_bit_nth_lsf(width / 8, -1);
}

PtxType type_without_sign(PtxType type) {
    return type_is_signed(type) ? type - PTX_S8 + PTX_U8 : type;
}

Mode type_mode(PtxType type) {
    return ptx_type_width(type) << MODE_WIDTH_SHIFT | (type_is_signed(type) ? MODE_SIGNED : 0) |
           (type == PTX_BF16 || type == PTX_BF16X2 ? MODE_BFLOAT : 0) |
           (type == PTX_F16X2 || type == PTX_BF16X2 ? MODE_PAIR : 0);
}
