/* What the tests of the reference share: every target, and inputs that reach all of it. */
#pragma once

#include "reference/exact.h"
#include "reference/hard.h"
#include "reference/reference.h"
#include "reference/tile.h"

#include <glib.h>
#include <stdlib.h>

enum { TARGET_COUNT = FN_COUNT * TYPE_COUNT * UNIT_COUNT };

static inline Target target_numbered(int fn, int type, int unit) {
    return target_of(&FUNCTIONS[fn], &TYPES[type], &UNITS[unit]);
}

static inline Target target_at(int index) {
    return target_numbered(index % FN_COUNT, index / FN_COUNT % TYPE_COUNT,
                           index / FN_COUNT / TYPE_COUNT);
}

/* Registers a test once for each target. It gets the target's index, for target_at. */
static inline void add_for_each_target(const char *prefix, GTestDataFunc test) {
    static int indices[TARGET_COUNT];
    for (int i = 0; i < TARGET_COUNT; i++) {
        const Target target = target_at(i);
        g_autofree char *path = g_strdup_printf("%s/%s-%s-%s", prefix, target.fn->name,
                                                target.type->name, target.unit->name);
        indices[i] = i;
        g_test_add_data_func(path, &indices[i], test);
    }
}

static inline uint64_t bits_of(Target target, double value) {
    return exact_round_double(target.type->format, value, MPFR_RNDN);
}

/* Fixed, unless SINESCOPE_TEST_SEED gives another. */
static inline uint64_t test_seed(void) {
    const char *text = g_getenv("SINESCOPE_TEST_SEED");
    return text ? g_str_hash(text) : 1;
}

/* The hard inputs, then about `count` random magnitudes spread evenly over the binades. */
static inline GArray *inputs_for(Target target, int count) {
    const Format format = target.input->format;
    const uint64_t seed = test_seed();
    GArray *inputs = g_array_new(false, false, sizeof(uint64_t));
    uint64_t *hard;
    const size_t hard_count = hard_inputs(target, &hard);
    g_array_append_vals(inputs, hard, hard_count);
    free(hard);
    for (int i = 0; i < MAX(count, binade_count(format)); i++) {
        const int binade = i % binade_count(format);
        const uint64_t first = binade_start(format, binade);
        const uint64_t width = binade_start(format, binade + 1) - first;
        const uint64_t x = first + random_bits(seed, i) % width;
        g_array_append_val(inputs, x);
    }
    return inputs;
}

/* The finite value `steps` above y. */
static inline uint64_t stepped(Format format, uint64_t y, int steps) {
    const int64_t ordinal = bits_ordinal(format, y) + steps;
    return ordinal < 0 ? format_sign(format) | (uint64_t)-ordinal : (uint64_t)ordinal;
}

/* Fails the test, naming the point, unless `holds`. */
#define assert_at(holds, target, x, y)                                                             \
    do {                                                                                           \
        if (!(holds))                                                                              \
            g_error("%s fails for %s %s %s at x = %a, y = %a", #holds, (target).fn->name,          \
                    (target).type->name, (target).unit->name,                                      \
                    bits_value((target).input->format, x), bits_value((target).type->format, y));  \
    } while (0)
