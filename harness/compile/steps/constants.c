#include "harness/compile/steps/constants.h"

#include <math.h>

typedef struct {
    unsigned writes;
    bool constant;
    bool banked;
    Value original; /* what it is a copy of; else VALUE_NONE */
} Register;

struct Constants {
    Register *registers;
};

bool constants_written_once(const Constants *constants, unsigned reg) {
    return constants->registers[reg].writes == 1;
}

bool constants_known(const Constants *constants, Value value) {
    return value.kind == VALUE_REGISTER ? constants->registers[value.index].constant
                                        : value.kind == VALUE_CONSTANT;
}

static Value original(const Constants *constants, Value value) {
    if (value.kind == VALUE_REGISTER && constants->registers[value.index].original.kind)
        return constants->registers[value.index].original;
    return value;
}

bool constants_in_place(const Constants *constants, Value value) {
    const Value source = original(constants, value);
    return constants_known(constants, value) ||
           (source.kind == VALUE_REGISTER && constants->registers[source.index].banked);
}

bool constants_same(const Constants *constants, Value first, Value second) {
    first = original(constants, first);
    second = original(constants, second);
    return first.kind == second.kind && first.index == second.index && first.bits == second.bits;
}

bool constants_may_be(const Constants *constants, Value value, uint64_t bits) {
    const Value source = original(constants, value);
    return source.kind == VALUE_CONSTANT ? source.bits == bits : constants_known(constants, value);
}

/* The bits of 2^exponent, in both halves of a pair. */
static uint64_t power_bits(PtxType type, int exponent, bool negative) {
    const bool pair = type_mode(type) & MODE_PAIR;
    const unsigned width = ptx_type_width(type) >> pair;
    const unsigned field = type == PTX_F64 ? 11 : type == PTX_F16 || type == PTX_F16X2 ? 5 : 8;
    const int bias = (1 << (field - 1)) - 1;
    const uint64_t sign = (uint64_t)negative << (width - 1);
    const uint64_t bits = sign | (uint64_t)(bias + exponent) << (width - 1 - field);
    return pair ? bits << width | bits : bits;
}

Value constant_one(PtxType type) {
    return (Value){VALUE_CONSTANT, type, .bits = power_bits(type, 0, false)};
}

double constants_power(const Constants *constants, Value value) {
    const Value known = original(constants, value);
    if (known.kind != VALUE_CONSTANT || !type_is_float(value.type))
        return 0;
    const uint64_t bits = known.bits & UINT64_MAX >> (64 - ptx_type_width(value.type));
    for (int exponent = -3; exponent <= 3; exponent++)
        for (int negative = 0; negative < 2; negative++)
            if (bits == power_bits(value.type, exponent, negative))
                return ldexp(negative ? -1 : 1, exponent);
    return 0;
}

/* Half-precision constants are written as conversions. Small powers of two, which are all that the
 * rules ask about, pass through these unchanged. Gives 0 for anything else. */
static double converted_power(const Constants *constants, const Step *step) {
    const Value from = original(constants, step->inputs[0]);
    if (step->role == ROLE_NEG)
        return -constants_power(constants, step->inputs[0]);
    if (step->role != ROLE_CONVERT && step->role != ROLE_WIDEN)
        return 0;
    const bool one =
        !type_is_float(step->inputs[0].type) && from.kind == VALUE_CONSTANT && from.bits == 1;
    const double power = one ? 1 : constants_power(constants, step->inputs[0]);
    return power == 1 || !(step->mode & (MODE_SATURATE | MODE_RELU | MODE_INTEGRAL)) ? power : 0;
}

static void note(Constants *constants, const Step *step) {
    Register *output = &constants->registers[step->output.index];
    const Value from = step->inputs[0];
    const double power = type_is_float(step->output.type) ? converted_power(constants, step) : 0;
    output->constant = step->mode & MODE_FOLDED;
    if (power != 0)
        output->original = (Value){.kind = VALUE_CONSTANT,
                                   .bits = power_bits(step->output.type, ilogb(power), power < 0)};
    else if (step->kind == STEP_MOVE &&
             ptx_type_width(from.type) == ptx_type_width(step->output.type))
        output->original = original(constants, from);
}

/* ptxas sees that x < x is false, but does no half-precision arithmetic. */
static bool folds(const Constants *constants, const Step *step) {
    const Mode outcomes = step->mode & (MODE_LESS | MODE_EQUAL | MODE_GREATER | MODE_UNORDERED);
    if (outcomes && !(outcomes & MODE_EQUAL) == !(outcomes & MODE_UNORDERED) &&
        constants_same(constants, step->inputs[0], step->inputs[1]))
        return true;
    if (type_is_half(step->type) &&
        (step->role == ROLE_ADD || step->role == ROLE_SUB || step->role == ROLE_MUL))
        return false;
    for (int i = 0; i < STEP_INPUTS && step->inputs[i].kind != VALUE_NONE; i++)
        if (!constants_known(constants, step->inputs[i]))
            return false;
    return true;
}

/* Stamps each read of a register that has several writes with the place where its value began: the
 * last write, or the last join of paths. Reads with equal stamps see one value. */
static void stamp_reads(const Constants *constants, Code *code) {
    g_autofree bool *joins = g_new0(bool, code->steps->len);
    g_autofree unsigned *written = g_new0(unsigned, code->registers->len);
    FOR_EACH_VALUE(Step, step, code->steps)
        if (step->kind == STEP_BRANCH)
            joins[step->target] = true;
    for (unsigned at = 0, joined = 0; at < code->steps->len; at++) {
        Step *step = code_step(code, at);
        joined = joins[at] ? at : joined;
        for (Value *input = step->inputs; input < step->inputs + STEP_INPUTS; input++)
            if (input->kind == VALUE_REGISTER && !constants_written_once(constants, input->index))
                input->bits = MAX(joined, written[input->index]);
        if (step->output.kind == VALUE_REGISTER)
            written[step->output.index] = at + 1;
    }
}

Constants *constants_find(Code *code, bool folding) {
    Constants *constants = g_new(Constants, 1);
    constants->registers = g_new0(Register, code->registers->len);
    FOR_EACH_VALUE(Step, step, code->steps)
        if (step->output.kind == VALUE_REGISTER)
            constants->registers[step->output.index].writes++;
    stamp_reads(constants, code);
    FOR_EACH_VALUE(Step, step, code->steps) {
        if (step->banked && step->output.kind == VALUE_REGISTER)
            constants->registers[step->output.index].banked =
                constants_written_once(constants, step->output.index);
        if (step->kind != STEP_COMPUTE && step->kind != STEP_MOVE)
            continue;
        step->mode |= folding && folds(constants, step) ? MODE_FOLDED : 0;
        if (constants_written_once(constants, step->output.index))
            note(constants, step);
    }
    return constants;
}

void constants_free(Constants *constants) {
    g_free(constants->registers);
    g_free(constants);
}
