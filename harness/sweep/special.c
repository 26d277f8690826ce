#include "harness/sweep/special.h"

#include "harness/sweep/memory.h"
#include "reference/exact.h"

/* The value nearest to so many quarter turns. In radians none is exact. */
static uint64_t quarter_turns(Target target, int quarters) {
    return exact_round_double(target.input->format, unit_turn(target.unit) / 4 * quarters,
                              MPFR_RNDN);
}

static bool add(Program *program, SweepRecord *record, const char *label, uint64_t x,
                GError **error) {
    const Format format = program->method->target.input->format;
    const Range range = record->tally->range;
    const bool anywhere = !method_has_users_code(program->method) || range_is_all(format, range);
    const bool finite = bits_finite(format, x);
    if (record->fault || !(finite ? range_contains(format, anywhere ? range_all(format) : range, x)
                                  : anywhere && !format_is_integer(format)))
        return true;
    Special special = {.x = x};
    g_autoptr(GError) cause = NULL;
    if (memory_try_inputs(program->checker, &x, 1, NULL, &cause) &&
        program->evaluate(program, &x, &special.y, 1, &cause)) {
        special.label = g_strdup(label);
        g_array_append_val(record->specials, special);
    } else if (!finite && cause->code == ERROR_FAULT) {
        record->fault = g_strdup(cause->message);
    } else {
        return fail(error, cause->code, "%s", cause->message);
    }
    return true;
}

bool special_evaluate(Program *program, SweepRecord *record, GError **error) {
    const Target target = program->method->target;
    const Format format = target.input->format;
    const struct {
        const char *label;
        uint64_t magnitude;
        bool of_floats; /* it is no angle, but a feature of the type */
    } rows[] = {
        {"0", 0, false},
        {"min subnormal", 1, true},
        {"max subnormal", format_min_normal(format) - 1, true},
        {"1/4 turn", quarter_turns(target, 1), false},
        {"1/2 turn", quarter_turns(target, 2), false},
        {"3/4 turn", quarter_turns(target, 3), false},
        {"1 turn", quarter_turns(target, 4), false},
        {"inf", format_infinity(format), true},
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(rows); i++) {
        g_autofree char *label = g_strconcat(i % 2 ? "-" : "+", rows[i / 2].label, NULL);
        const uint64_t x = rows[i / 2].magnitude | (i % 2 ? format_sign(format) : 0);
        const bool exists =
            rows[i / 2].of_floats ? !format_is_integer(format) : bits_finite(format, x);
        if (exists && !add(program, record, label, x, error))
            return false;
    }
    return add(program, record, "nan", format_sign(format) - 1, error);
}
