#include "harness/jobs/prove/operations.h"

#include "harness/jobs/prove/convert.h"

#define BIT_TRICK "works on the bits of a value in a way that the prover does not know"

/* A step, with its inputs as its operation reads them. */
typedef struct {
    Path *path;
    const Step *step;
    Datum *const *data;
    const Form *reals[STEP_INPUTS];
    Integer integers[STEP_INPUTS];
} Call;

/* ---- Floats ---- */

static Datum *give_real(const Call *call, const Form *real) {
    const bool flushes = real && call->step->mode & MODE_FTZ && call->step->output.type == PTX_F32;
    return datum_of_real(call->path, flushes ? real_flush(call->path, real) : real,
                         format_of(call->step->output.type));
}

static Datum *give_rounded(const Call *call, const Form *exact) {
    const Step *step = call->step;
    return give_real(call, exact ? real_round(call->path, exact, format_of(step->type), step->mode)
                                 : NULL);
}

static Datum *give_fused(const Call *call, const Form *a, const Form *b, const Form *c) {
    return give_real(call,
                     real_fma(call->path, a, b, c, format_of(call->step->type), call->step->mode));
}

static Datum *give_truth(bool truth) {
    return datum_of_integer(integer_constant(truth), PTX_PRED);
}

static Datum *float_add(const Call *call) {
    if (call->reals[0] == call->reals[1]) /* which is then seen to be exact */
        return give_rounded(call, form_scale(call->reals[0], 1));
    return give_fused(call, call->reals[0], form_number(1), call->reals[1]);
}

static Datum *float_sub(const Call *call) {
    return give_fused(call, call->reals[1], form_number(-1), call->reals[0]);
}

static Datum *float_mul(const Call *call) {
    return give_rounded(call, form_fma(call->reals[0], call->reals[1], form_number(0)));
}

static Datum *float_mul_scaled(const Call *call) {
    const Form *scaled = form_fma(call->reals[0], call->reals[2], form_number(0));
    return give_rounded(call, form_fma(scaled, call->reals[1], form_number(0)));
}

static Datum *float_fma(const Call *call) {
    const Mode mode = call->step->mode;
    const Form *const *reals = call->reals;
    return give_fused(call, mode & MODE_NEGATE_PRODUCT ? form_negate(reals[0]) : reals[0], reals[1],
                      mode & MODE_NEGATE_ADDEND ? form_negate(reals[2]) : reals[2]);
}

static Datum *give_quotient(const Call *call, const Form *a, const Form *b) {
    return give_rounded(
        call, interval_sign(b->range) ? form_fma(a, form_power(b, false), form_number(0)) : NULL);
}

static Datum *float_div(const Call *call) {
    return give_quotient(call, call->reals[0], call->reals[1]);
}

static Datum *float_rcp(const Call *call) {
    return give_quotient(call, form_number(1), call->reals[0]);
}

static Datum *float_sqrt(const Call *call) {
    const Form *a = call->reals[0];
    return give_rounded(call, mpfr_sgn(low_end(a->range)) >= 0 ? form_power(a, true) : NULL);
}

static Datum *float_neg(const Call *call) {
    return give_real(call, form_negate(call->reals[0]));
}

static Datum *float_abs(const Call *call) {
    bool negative;
    return give_real(call, real_magnitude(call->path, call->reals[0], &negative));
}

/* The sign comes from the bits, which tell that of a zero if anything does. */
static Datum *float_copysign(const Call *call) {
    const Format format = format_of(call->step->type);
    const PtxType type = unsigned_type(format.width);
    const bool wanted =
        integer_compare(call->path, datum_integer(call->path, call->data[0], type),
                        integer_constant(format_sign(format)), type, MODE_GREATER | MODE_EQUAL);
    bool negative;
    const Form *magnitude = real_magnitude(call->path, call->reals[1], &negative);
    return give_real(call, wanted ? form_negate(magnitude) : magnitude);
}

static Datum *float_min(const Call *call) {
    return give_real(
        call, call->reals[!real_compare(call->path, call->reals[0], call->reals[1], MODE_LESS)]);
}

static Datum *float_max(const Call *call) {
    return give_real(
        call, call->reals[real_compare(call->path, call->reals[0], call->reals[1], MODE_LESS)]);
}

static Datum *float_widen(const Call *call) {
    return give_real(call, call->reals[0]);
}

static Datum *float_from_real(const Call *call) {
    const Mode mode = call->step->mode;
    return give_rounded(call, mode & MODE_INTEGRAL ? real_whole(call->path, call->reals[0], mode)
                                                   : call->reals[0]);
}

static Datum *float_from_integer(const Call *call) {
    return give_rounded(call,
                        real_of_integer(call->path, call->integers[0], call->step->inputs[0].type));
}

static Datum *float_compare(const Call *call) {
    return give_truth(real_compare(call->path, call->reals[0], call->reals[1], call->step->mode));
}

/* These two are the tests of a value that is finite. */
static Datum *always(G_GNUC_UNUSED const Call *call) {
    return give_truth(true);
}

static Datum *never(G_GNUC_UNUSED const Call *call) {
    return give_truth(false);
}

/* ---- Integers ---- */

static Datum *give(const Call *call, Integer result) {
    return datum_of_integer(result, call->step->output.type);
}

static Integer difference(Integer a, Integer b) {
    return integer_add(a, integer_times(b, UINT64_MAX));
}

static Datum *int_add(const Call *call) {
    return give(call, integer_add(call->integers[0], call->integers[1]));
}

static Datum *int_sub(const Call *call) {
    return give(call, difference(call->integers[0], call->integers[1]));
}

static Datum *int_neg(const Call *call) {
    return give(call, difference(integer_constant(0), call->integers[0]));
}

static Datum *int_not(const Call *call) {
    return give(call, difference(integer_constant(UINT64_MAX), call->integers[0]));
}

/* With or without a third input to add. The inputs come extended, so it serves for the wide forms.
 */
static Datum *int_mad(const Call *call) {
    const Integer product = integer_times(call->integers[0], call->integers[1].offset);
    return give(call, call->data[2] ? integer_add(product, call->integers[2]) : product);
}

/* A product of two 32-bit integers fits in 64 bits. */
static Datum *int_mul_hi(const Call *call) {
    const PtxType type = call->step->type;
    if (ptx_type_width(type) > 32)
        return datum_refused(call->path, BIT_TRICK);
    const Integer product = integer_times(call->integers[0], call->integers[1].offset);
    return give(call, integer_floor_divide(product, type_is_signed(type) ? PTX_S64 : PTX_U64,
                                           (__int128)1 << ptx_type_width(type)));
}

static bool is_less(const Call *call, Integer a, Integer b) {
    return integer_compare(call->path, a, b, call->step->type, MODE_LESS);
}

/* Toward zero, by a divisor above 0. Where a < 0, that is floor((a + divisor - 1) / divisor), and
 * the sum is still of the type. */
static Datum *divide(const Call *call, bool remainder) {
    const PtxType type = call->step->type;
    const Integer a = call->integers[0];
    const __int128 divisor = integer_view(call->integers[1], type).lo;
    if (divisor <= 0)
        return datum_refused(call->path, BIT_TRICK);
    const uint64_t lift = is_less(call, a, integer_constant(0)) ? (uint64_t)divisor - 1 : 0;
    const Integer quotient =
        integer_floor_divide(integer_add(a, integer_constant(lift)), type, divisor);
    return give(call,
                remainder ? difference(a, integer_times(quotient, (uint64_t)divisor)) : quotient);
}

static Datum *int_div(const Call *call) {
    return divide(call, false);
}

static Datum *int_rem(const Call *call) {
    return divide(call, true);
}

static Datum *int_abs(const Call *call) {
    return is_less(call, call->integers[0], integer_constant(0)) ? int_neg(call)
                                                                 : give(call, call->integers[0]);
}

static Datum *int_min(const Call *call) {
    return give(call, call->integers[!is_less(call, call->integers[0], call->integers[1])]);
}

static Datum *int_max(const Call *call) {
    return give(call, call->integers[is_less(call, call->integers[0], call->integers[1])]);
}

static Integer masked(const Call *call, Integer a, uint64_t mask) {
    return integer_and(call->path, a, mask, call->step->type);
}

static Datum *int_and(const Call *call) {
    return give(call, masked(call, call->integers[0], call->integers[1].offset));
}

/* A sum counts the common bits twice. `or` counts them once, and `xor` not at all. */
static Datum *sum_less_common(const Call *call, uint64_t times) {
    const Integer common = masked(call, call->integers[0], call->integers[1].offset);
    return give(call, difference(integer_add(call->integers[0], call->integers[1]),
                                 integer_times(common, times)));
}

static Datum *int_or(const Call *call) {
    return sum_less_common(call, 1);
}

static Datum *int_xor(const Call *call) {
    return sum_less_common(call, 2);
}

/* 2^exponent, modulo 2^64. */
static uint64_t power(uint64_t exponent) {
    return exponent < 64 ? (uint64_t)1 << exponent : 0;
}

static Integer shifted_right(const Call *call) {
    return integer_floor_divide(call->integers[0], call->step->type,
                                (__int128)1 << MIN(call->integers[1].offset, 64));
}

static Datum *int_shl(const Call *call) {
    return give(call, integer_times(call->integers[0], power(call->integers[1].offset)));
}

static Datum *int_shr(const Call *call) {
    return give(call, shifted_right(call));
}

/* Whether these inputs are constants, and the position and length of a field within a word. */
static bool is_field(const Call *call, int first) {
    const Integer *field = &call->integers[first];
    return integer_is_constant(field[0]) && integer_is_constant(field[1]) &&
           field[0].offset + field[1].offset <= ptx_type_width(call->step->type);
}

static Datum *int_bfe(const Call *call) {
    if (!is_field(call, 1) || type_is_signed(call->step->type))
        return datum_refused(call->path, BIT_TRICK);
    return give(call, masked(call, shifted_right(call), power(call->integers[2].offset) - 1));
}

static Datum *int_bfi(const Call *call) {
    const Integer *in = call->integers;
    if (!is_field(call, 2))
        return datum_refused(call->path, BIT_TRICK);
    if (in[2].offset == 32 && in[3].offset == 32)
        return give(call, integer_pack(in[1], in[0]));
    const uint64_t mask = (power(in[3].offset) - 1) * power(in[2].offset);
    return give(call, integer_add(masked(call, in[1], ~mask),
                                  masked(call, integer_times(in[0], power(in[2].offset)), mask)));
}

static Datum *int_pack(const Call *call) {
    if (ptx_type_width(call->step->inputs[0].type) != 32 || call->integers[2].offset != 32)
        return datum_refused(call->path, BIT_TRICK);
    return give(call, integer_pack(call->integers[0], call->integers[1]));
}

static Datum *int_from_real(const Call *call) {
    Integer result;
    const Form *whole = real_whole(call->path, call->reals[0], call->step->mode);
    return integer_of_whole(call->path, whole, call->step->type, &result)
               ? give(call, result)
               : datum_refused(call->path, "may get a value that is too large for its integer");
}

static Datum *int_compare(const Call *call) {
    return give_truth(integer_compare(call->path, call->integers[0], call->integers[1],
                                      call->step->type, call->step->mode));
}

/* ---- The table ---- */

struct Operation {
    const char *function;
    Datum *(*on_floats)(const Call *call);
    Datum *(*on_integers)(const Call *call);
    /* Of the latter: input 1 must be a constant, or inputs 0 and 1 may change places to make it
     * one. */
    enum { ANY_INPUTS, SECOND_CONSTANT, EITHER_CONSTANT } needs;
};

static const Operation OPERATIONS[] = {
    {"add", float_add, int_add, ANY_INPUTS},
    {"sub", float_sub, int_sub, ANY_INPUTS},
    {"mul", float_mul, int_mad, EITHER_CONSTANT},
    {"div", float_div, int_div, SECOND_CONSTANT},
    {"neg", float_neg, int_neg, ANY_INPUTS},
    {"abs", float_abs, int_abs, ANY_INPUTS},
    {"min", float_min, int_min, ANY_INPUTS},
    {"max", float_max, int_max, ANY_INPUTS},
    {"compare", float_compare, int_compare, ANY_INPUTS},
    {"from_real", float_from_real, int_from_real, ANY_INPUTS},

    {"fma", .on_floats = float_fma},
    {"mul_scaled", .on_floats = float_mul_scaled},
    {"rcp", .on_floats = float_rcp},
    {"sqrt", .on_floats = float_sqrt},
    {"copysign", .on_floats = float_copysign},
    {"widen", .on_floats = float_widen},
    {"from_integer", .on_floats = float_from_integer},
    {"is_finite", .on_floats = always},
    {"is_number", .on_floats = always},
    {"is_infinite", .on_floats = never},
    {"is_nan", .on_floats = never},

    {"mad", NULL, int_mad, EITHER_CONSTANT},
    {"mul_wide", NULL, int_mad, EITHER_CONSTANT},
    {"mad_wide", NULL, int_mad, EITHER_CONSTANT},
    {"mul_hi", NULL, int_mul_hi, EITHER_CONSTANT},
    {"rem", NULL, int_rem, SECOND_CONSTANT},
    {"not", NULL, int_not, ANY_INPUTS},
    {"and", NULL, int_and, EITHER_CONSTANT},
    {"or", NULL, int_or, EITHER_CONSTANT},
    {"xor", NULL, int_xor, EITHER_CONSTANT},
    {"shl", NULL, int_shl, SECOND_CONSTANT},
    {"shr", NULL, int_shr, SECOND_CONSTANT},
    {"bfe", NULL, int_bfe, ANY_INPUTS},
    {"bfi", NULL, int_bfi, ANY_INPUTS},
    {"pack", NULL, int_pack, ANY_INPUTS},
};

const Operation *operation_find(const Step *step) {
    if (type_is_half(step->type) || step->mode & (MODE_SATURATE | MODE_RELU))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(OPERATIONS); i++) {
        const Operation *row = &OPERATIONS[i];
        if (g_str_equal(row->function, step->function) &&
            (type_is_c_float(step->type) ? row->on_floats : row->on_integers))
            return row;
    }
    return NULL;
}

static const char *why_unknown(const Step *step) {
    if (strstr(step->function, "approx") || g_str_has_prefix(step->function, "scale_"))
        return "is an approximate instruction, whose error only a sweep can measure";
    return type_is_float(step->type) ? "is an instruction that the prover does not know"
                                     : BIT_TRICK;
}

/* To a comparison, an infinity is like any number past the finite ones. */
static const Form *infinity_to_compare(const Call *call, int input) {
    const Format format = format_of(call->step->inputs[input].type);
    const Integer bits = datum_integer(call->path, call->data[input], unsigned_type(format.width));
    if (!integer_is_constant(bits) ||
        bits_magnitude(format, bits.offset) != format_infinity(format))
        return NULL;
    return form_scale(form_number(bits_negative(format, bits.offset) ? -1 : 1),
                      format_emax(format) + 1);
}

/* False if a float is not surely finite. In a conversion, .ftz is for the float32 side alone. */
static bool read_input(Call *call, int input, bool comparing) {
    const PtxType type = call->step->inputs[input].type;
    if (!type_is_c_float(type)) {
        call->integers[input] = datum_integer(call->path, call->data[input], type);
        return true;
    }
    const Form *real = datum_real(call->path, call->data[input], format_of(type));
    if (real && type == PTX_F32 && call->step->mode & MODE_FTZ)
        real = real_flush(call->path, real);
    call->reals[input] = real || !comparing ? real : infinity_to_compare(call, input);
    return call->reals[input] != NULL;
}

Datum *operation_apply(const Operation *operation, Path *path, Datum *const inputs[STEP_INPUTS]) {
    const Step *step = path->step;
    if (!operation)
        return datum_refused(path, why_unknown(step));
    Call call = {path, step, .data = inputs};
    for (int i = 0; i < STEP_INPUTS && inputs[i]; i++)
        if (!read_input(&call, i, operation->on_floats == float_compare))
            return datum_refused(path, integer_is_constant(inputs[i]->integer)
                                           ? "gets an infinity or a NaN"
                                           : UNREADABLE("gets"));
    if (type_is_c_float(step->type))
        return operation->on_floats(&call);
    if (operation->needs == EITHER_CONSTANT && integer_is_constant(call.integers[0])) {
        const Integer constant = call.integers[0];
        call.integers[0] = call.integers[1];
        call.integers[1] = constant;
    }
    return operation->needs == ANY_INPUTS || integer_is_constant(call.integers[1])
               ? operation->on_integers(&call)
               : datum_refused(path, BIT_TRICK);
}
