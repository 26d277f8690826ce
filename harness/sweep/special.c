#include "harness/sweep/special.h"

#include "harness/results/sweep_record.h"
#include "reference/exact.h"

/* The value nearest to so many quarter turns. In radians none is exact. */
static uint64_t quarter_turns(Target target, int quarters) {
    return exact_round_double(target.input->format, unit_turn(target.unit) / 4 * quarters,
                              MPFR_RNDN);
}

static bool add(Program *program, Range range, const char *label, uint64_t x, GArray *specials,
                GError **error) {
    const Format format = program->method->target.input->format;
    if (method_is_users(program->method) && !range_is_all(format, range) &&
        !range_contains(format, range, x))
        return true;
    Special special = {.x = x};
    if (!program->evaluate(program, &x, &special.y, 1, error))
        return false;
    special.label = g_strdup(label);
    g_array_append_val(specials, special);
    return true;
}

bool special_evaluate(Program *program, Range range, GArray *specials, GError **error) {
    const Target target = program->method->target;
    const Format format = target.input->format;
    const struct {
        const char *label;
        uint64_t magnitude;
    } rows[] = {
        {"0", 0},
        {"min subnormal", 1},
        {"max subnormal", format_min_normal(format) - 1},
        {"1/4 turn", quarter_turns(target, 1)},
        {"1/2 turn", quarter_turns(target, 2)},
        {"3/4 turn", quarter_turns(target, 3)},
        {"1 turn", quarter_turns(target, 4)},
        {"inf", format_infinity(format)},
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(rows); i++) {
        g_autofree char *label = g_strconcat(i % 2 ? "-" : "+", rows[i / 2].label, NULL);
        const uint64_t x = rows[i / 2].magnitude | (i % 2 ? format_sign(format) : 0);
        if (!add(program, range, label, x, specials, error))
            return false;
    }
    return add(program, range, "nan", format_sign(format) - 1, specials, error);
}
