#include "harness/jobs/grader/suite.h"

#include "harness/sweep/limits.h"
#include "harness/sweep/points.h"

enum { SEED = 1 };

static void add(const Exercise *exercise, GArray *angles, float angle) {
    if (range_contains(BINARY32, exercise->range, float_bits(angle)))
        g_array_append_val(angles, angle);
}

static void add_with_neighbours(const Exercise *exercise, GArray *angles, float angle) {
    add(exercise, angles, nextafterf(angle, -INFINITY));
    add(exercise, angles, angle);
    add(exercise, angles, nextafterf(angle, INFINITY));
}

static float range_end(const Exercise *exercise, bool upper) {
    return bits_float(upper ? exercise->range.hi : exercise->range.lo);
}

/* The table angle at or just beyond an end of the range, in steps. */
static int outer_step(const Exercise *exercise, bool upper) {
    const double steps = exercise_steps(exercise, range_end(exercise, upper));
    return (int)(upper ? ceil(steps) : floor(steps));
}

GArray *suite_offset_angles(const Exercise *exercise, double offset) {
    GArray *angles = g_array_new(FALSE, FALSE, sizeof(float));
    for (int k = outer_step(exercise, false); k <= outer_step(exercise, true); k++)
        add(exercise, angles, (float)exercise_angle(exercise, k < 0 ? k - offset : k + offset));
    return angles;
}

/* Truncating and rounding down agree only on positive angles. A range without any has to make do
 * with negative ones, and its tolerance shows what that costs. */
static GArray *tight_angles(const Exercise *exercise) {
    g_autoptr(GArray) all = suite_offset_angles(exercise, TIGHT_OFFSET);
    guint negative = 0;
    while (negative < all->len && g_array_index(all, float, negative) < 0)
        negative++;
    if (negative < all->len)
        g_array_remove_range(all, 0, negative);
    return g_steal_pointer(&all);
}

/* Where an index changes under any rounding rule, and where a wrap can round to a full turn. */
static GArray *loose_angles(const Exercise *exercise) {
    static const float TINY[] = {0,     0x1p-149F, 0x1p-126F, 1e-30F, 1e-20F, 1e-12F, 1e-9F,
                                 1e-8F, 1e-7F,     1e-6F,     1e-5F,  1e-4F,  1e-3F,  1e-2F};
    GArray *angles = suite_offset_angles(exercise, 1 - TIGHT_OFFSET);
    for (int k = outer_step(exercise, false); k <= outer_step(exercise, true); k++) {
        add_with_neighbours(exercise, angles, (float)exercise_angle(exercise, k));
        const float tie = (float)exercise_angle(exercise, k + 0.5);
        if (exercise_wrap(exercise, k + 1) <= 1)
            add_with_neighbours(exercise, angles, tie);
        else
            add(exercise, angles, tie);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(TINY); i++) {
        add(exercise, angles, TINY[i]);
        add(exercise, angles, -TINY[i]);
    }
    add(exercise, angles, range_end(exercise, false));
    add(exercise, angles, range_end(exercise, true));
    return angles;
}

static void pad_at_random(const Exercise *exercise, GArray *angles) {
    const double lo = range_end(exercise, false);
    const double length = range_end(exercise, true) - lo;
    for (uint64_t i = 0; angles->len % exercise->n; i++)
        add(exercise, angles, (float)(lo + length * 0x1p-64 * (double)random_bits(SEED, i)));
}

void suite_pad(const Exercise *exercise, GArray *angles) {
    for (guint i = 0; angles->len % exercise->n; i++)
        add(exercise, angles, g_array_index(angles, float, i));
}

/* So that no result follows from its position. */
static void shuffle(GArray *angles) {
    float *values = (float *)angles->data;
    for (guint i = angles->len; i > 1; i--) {
        const guint other = random_bits(SEED + 1, i) % i;
        const float kept = values[other];
        values[other] = values[i - 1];
        values[i - 1] = kept;
    }
}

Tier tier_take(const Exercise *exercise, GArray *angles, double atol) {
    Tier tier = {.count = angles->len, .sines = g_new(double, angles->len), .atol = atol};
    tier.angles = (float *)g_array_free(angles, FALSE);
    for (size_t i = 0; i < tier.count; i++)
        tier.sines[i] = exercise_sine(exercise, tier.angles[i]);
    return tier;
}

void tier_clear(Tier *tier) {
    g_clear_pointer(&tier->angles, g_free);
    g_clear_pointer(&tier->sines, g_free);
}

SweepRecord *tier_score(const Exercise *exercise, const Tier *tier, const float *results,
                        double rtol, double *excesses) {
    g_autofree uint64_t *xs = g_new(uint64_t, tier->count);
    g_autofree uint64_t *ys = g_new(uint64_t, tier->count);
    g_autofree Score *scores = g_new(Score, tier->count);
    for (size_t i = 0; i < tier->count; i++) {
        xs[i] = float_bits(tier->angles[i]);
        ys[i] = float_bits(results[i]);
    }
    SweepRecord *record = sweep_record_new(exercise->method, exercise->range, NULL);
    record->rtol = rtol;
    points_score(record, &(Points){xs, ys, tier->count, .scores = scores});
    for (size_t i = 0; excesses && i < tier->count; i++)
        excesses[i] = excess_of(BINARY32, ys[i], scores[i].error, rtol);
    return record;
}

Suite *suite_new(const Exercise *exercise, const GArray *found) {
    GArray *angles[TIER_COUNT] = {
        [TIER_TIGHT] = tight_angles(exercise), [TIER_LOOSE] = loose_angles(exercise)};
    if (found)
        g_array_append_vals(angles[TIER_LOOSE], found->data, found->len);
    suite_pad(exercise, angles[TIER_TIGHT]);
    pad_at_random(exercise, angles[TIER_LOOSE]);
    Suite *suite = g_new(Suite, 1);
    for (int tier = 0; tier < TIER_COUNT; tier++) {
        shuffle(angles[tier]);
        suite->tiers[tier] = tier_take(exercise, angles[tier], INFINITY);
    }
    return suite;
}

void suite_free(Suite *suite) {
    for (int tier = 0; suite && tier < TIER_COUNT; tier++)
        tier_clear(&suite->tiers[tier]);
    g_free(suite);
}
