/* The sweep, on stand-in methods that run on the host, against a plain loop over MPFR. */
#include "harness/sweep/limits.h"
#include "reference/exact.h"
#include "tests/common/devices.h"

typedef uint64_t (*StandIn)(Target target, uint64_t x);

typedef struct {
    Program program;
    StandIn function;
} HostProgram;

static bool evaluate(Program *program, const uint64_t *xs, uint64_t *ys, size_t count,
                     GError **error G_GNUC_UNUSED) {
    for (size_t i = 0; i < count; i++)
        ys[i] = ((HostProgram *)program)->function(program->method->target, xs[i]);
    return true;
}

static SweepRecord *sweep_or_fail(Target target, StandIn function, const SweepRequest *request,
                                  GError **error) {
    g_autoptr(Method) method = method_new("stand-in");
    method->target = target;
    HostProgram host = {program_base(method, NULL), function};
    host.program.evaluate = evaluate;
    return sweep_run(&host.program, request, error);
}

static SweepRecord *sweep(Target target, StandIn function, const SweepRequest *request) {
    g_autoptr(GError) error = NULL;
    SweepRecord *record = sweep_or_fail(target, function, request, &error);
    g_assert_no_error(error);
    return record;
}

static Target target_numbered(int fn, int type, int unit) {
    return target_of(&FUNCTIONS[fn], &TYPES[type], &UNITS[unit]);
}

/* Up to two steps off, alike for x and -x. */
static uint64_t noisy(Target target, uint64_t x) {
    const Format format = target.type->format;
    return exact_rounded(target, x) + random_bits(1, bits_magnitude(format, x)) % 3;
}

/* The same, with faults that only negative inputs have. */
static uint64_t lopsided(Target target, uint64_t x) {
    const Format format = target.type->format;
    return noisy(target, x) + (bits_negative(format, x) && x % 499 == 7 ? 5 : 0);
}

static void assert_same_witness(const Witness *got, const Witness *want) {
    g_assert_cmpint(got->found, ==, want->found);
    g_assert_cmphex(got->x, ==, want->x);
    g_assert_cmphex(got->y, ==, want->y);
}

static void assert_same_counts(const Figures *got, const Figures *want) {
    g_assert_cmpuint(got->points, ==, want->points);
    g_assert_cmpuint(got->misrounded, ==, want->misrounded);
    g_assert_cmpuint(got->outside, ==, want->outside);
    g_assert_cmpuint(got->nonfinite, ==, want->nonfinite);
    g_assert_cmpuint(got->max_distance, ==, want->max_distance);
    g_assert_cmphex(got->digest, ==, want->digest);
}

static void assert_close(double got, double want) {
    if (got != want) /* an empty part of the envelope is infinite */
        g_assert_cmpfloat_with_epsilon(got, want, 1e-14);
}

static void assert_same_tally(const Tally *got, const Tally *want) {
    assert_same_counts(&got->total, &want->total);
    for (int binade = 0; binade < binade_count(got->target.type->format); binade++)
        assert_same_counts(&got->binades[binade], &want->binades[binade]);
    assert_same_witness(&got->max_ulp, &want->max_ulp);
    assert_same_witness(&got->max_abs, &want->max_abs);
    for (int bin = 0; bin < ENVELOPE_BINS; bin++) {
        assert_close(got->envelope_min[bin], want->envelope_min[bin]);
        assert_close(got->envelope_max[bin], want->envelope_max[bin]);
    }
}

static void test_against_plain_loop(void) {
    static const struct {
        int fn, type, unit;
        const char *range;
        StandIn function;
    } ROWS[] = {
        {FN_SIN, TYPE_F16, UNIT_RAD, "-pi:2pi", lopsided},
        {FN_COS, TYPE_F16, UNIT_DEG, "all", lopsided},
        {FN_SIN, TYPE_BF16, UNIT_TURN, "-2:1", noisy},
        {FN_SIN, TYPE_F32, UNIT_RAD, "9830:9831", noisy},
        {FN_SIN, TYPE_F64, UNIT_HALFTURN, "-0x1p-1064:0x1p-1063", lopsided},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++) {
        const Target target = target_numbered(ROWS[i].fn, ROWS[i].type, ROWS[i].unit);
        const Format format = target.type->format;
        const Range range = fixture_range(ROWS[i].range, target.type);
        g_autoptr(Tally) want = tally_new(target, range);
        for (int negative = 0; negative < 2; negative++) {
            const Span side = range_side(format, range, negative);
            for (uint64_t k = 0; k < side.count; k++) {
                const uint64_t x = (side.first + k) | (negative ? format_sign(format) : 0);
                const uint64_t y = ROWS[i].function(target, x);
                tally_add_point(want, x, y, exact_score(target, x, y), 0);
            }
        }
        for (int mpfr = 0; mpfr < 2; mpfr++) {
            g_autoptr(SweepRecord) got =
                sweep(target, ROWS[i].function, &(SweepRequest){.range = range, .mpfr = mpfr});
            g_assert_true(got->exhaustive);
            assert_same_tally(got->tally, want);
            g_assert_cmpint(got->tally->asymmetric > 0, ==, ROWS[i].function == lopsided);
        }
    }
}

static void test_shards_merge(void) {
    const Target target = target_numbered(FN_SIN, TYPE_F64, UNIT_RAD);
    SweepRequest request = {.range = range_period(target), .samples = 20000, .seed = 5};
    g_autoptr(SweepRecord) whole = sweep(target, noisy, &request);
    g_autoptr(Tally) merged = tally_new(target, request.range);
    for (unsigned index = 3; index-- > 0;) {
        request.shard = (Shard){index, 3};
        g_autoptr(SweepRecord) part = sweep(target, noisy, &request);
        tally_merge(merged, part->tally);
    }
    assert_same_tally(merged, whole->tally);
    g_assert_cmpfloat_with_epsilon(tally_rms(merged) / tally_rms(whole->tally), 1, 1e-12);
}

static uint64_t zero(Target target G_GNUC_UNUSED, uint64_t x G_GNUC_UNUSED) {
    return 0;
}

/* The RMS of a sine over its period is the square root of a half, however the floats crowd at 0. */
static void test_rms(void) {
    const Target target = target_numbered(FN_SIN, TYPE_F32, UNIT_RAD);
    g_autoptr(SweepRecord) record =
        sweep(target, zero, &(SweepRequest){.range = range_period(target), .samples = 1000000});
    g_assert_cmpfloat_with_epsilon(tally_rms(record->tally), sqrt(0.5), 1e-4);
}

static Witness first_failure(Target target, StandIn function, const char *range, LimitKind kind,
                             double value) {
    g_autoptr(GArray) limits = g_array_new(FALSE, FALSE, sizeof(Limit));
    g_array_append_vals(limits, &(Limit){.kind = kind, .value = value}, 1);
    g_autoptr(SweepRecord) record =
        sweep(target, function,
              &(SweepRequest){.range = fixture_range(range, target.type), .limits = limits});
    return g_array_index(record->limits, Limit, 0).failure;
}

/* The correct result, but for a step up at 3 and 5, two steps at -4, and a NaN at 6. */
static uint64_t planted(Target target, uint64_t x) {
    const double value = bits_value(target.type->format, x);
    if (value == 6)
        return format_ones(target.type->format);
    return exact_rounded(target, x) + (value == 3 || value == 5) + (value == -4 ? 2 : 0);
}

static void test_first_failure(void) {
    const Target target = target_numbered(FN_SIN, TYPE_F16, UNIT_RAD);
    const Type *type = target.type;
    g_assert_cmphex(first_failure(target, planted, "all", LIMIT_ULP, 0.5).x, ==,
                    fixture_bits("3", type));
    g_assert_cmphex(first_failure(target, planted, "all", LIMIT_ULP_DISTANCE, 1).x, ==,
                    fixture_bits("-4", type));
    g_assert_cmphex(first_failure(target, planted, "all", LIMIT_ABS, 1e300).x, ==,
                    fixture_bits("6", type));
    g_assert_false(first_failure(target, planted, "-3.9:2.9", LIMIT_ULP, 0.5).found);
    /* |0 - sin x| passes a half at pi/6 = 0.52360, on both sides; the positive one is named. */
    g_assert_cmphex(first_failure(target, zero, "all", LIMIT_ABS, 0.5).x, ==,
                    fixture_bits("0x1.0c4p-1", type));
    /* An error that equals the bound keeps it. */
    g_assert_false(
        first_failure(target_numbered(FN_SIN, TYPE_F16, UNIT_DEG), zero, "-30:30", LIMIT_ABS, 0.5)
            .found);
}

static void test_nan_is_unbounded(void) {
    const Target target = target_numbered(FN_SIN, TYPE_F16, UNIT_RAD);
    g_autoptr(SweepRecord) record =
        sweep(target, planted, &(SweepRequest){.range = range_all(target.type->format)});
    g_assert_cmpuint(record->tally->total.nonfinite, ==, 1);
    g_assert_cmpuint(record->tally->total.misrounded, ==, 4);
    g_assert_cmpfloat(record->max_ulp, >=, DBL_MAX);
    g_assert_cmphex(record->tally->max_abs.x, ==, fixture_bits("6", target.type));
}

/* Equally bad from 1.5 up, and from -1.25 down. */
static uint64_t nan_outside(Target target, uint64_t x) {
    const double value = bits_value(target.type->format, x);
    return value >= 1.5 || value <= -1.25 ? format_ones(target.type->format)
                                          : exact_rounded(target, x);
}

static void test_ties_go_to_the_smallest(void) {
    const Target target = target_numbered(FN_SIN, TYPE_F16, UNIT_RAD);
    g_autoptr(SweepRecord) record =
        sweep(target, nan_outside, &(SweepRequest){.range = range_all(target.type->format)});
    g_assert_cmphex(record->tally->max_ulp.x, ==, fixture_bits("-1.25", target.type));
    g_assert_cmphex(record->tally->max_abs.x, ==, fixture_bits("-1.25", target.type));
}

/* With one sample fewer than there are values, nearly every hard input is a sample already. */
static void test_no_input_counts_twice(void) {
    const Target target = target_numbered(FN_SIN, TYPE_F16, UNIT_RAD);
    g_autoptr(SweepRecord) record = sweep(
        target, zero, &(SweepRequest){.range = range_all(target.type->format), .samples = 63487});
    g_assert_cmpuint(record->tally->total.points, <=, 63488);
}

/* Far below the reference's bound for values near 1, the first failure is still the exact one:
 * 1 - cos x passes 2^-61 just after x = 2^-30, and x - sin x passes 2^-91 at x^3 = 3 * 2^-90. */
static uint64_t leading_term(Target target, uint64_t x) {
    return target.fn->odd ? x : format_one(target.type->format);
}

static void test_tiny_bounds(void) {
    const Type *type = &TYPES[TYPE_BF16];
    g_assert_cmphex(first_failure(target_numbered(FN_COS, TYPE_BF16, UNIT_RAD), leading_term, "all",
                                  LIMIT_ABS, 0x1p-61)
                        .x,
                    ==, fixture_bits("0x1.02p-30", type));
    g_assert_cmphex(first_failure(target_numbered(FN_SIN, TYPE_BF16, UNIT_RAD), leading_term, "all",
                                  LIMIT_ABS, 0x1p-91)
                        .x,
                    ==, fixture_bits("0x1.72p-30", type));
    g_assert_cmphex(first_failure(target_numbered(FN_SIN, TYPE_F64, UNIT_RAD), leading_term,
                                  "0:1e-320", LIMIT_ABS, 0)
                        .x,
                    ==, 1);
}

static uint64_t one(Target target, uint64_t x G_GNUC_UNUSED) {
    return format_one(target.type->format);
}

/* cos x crosses the midpoint below 1 at 2^-26.5, so slowly that every point near there is open. */
static void test_many_open_points(void) {
    const Target target = target_numbered(FN_COS, TYPE_F64, UNIT_RAD);
    const uint64_t crossing = fixture_bits("0x1.6a09e667f3bcdp-27", target.type);
    const SweepRequest request = {.range = {crossing - OPEN_CAPACITY, crossing + 999}};
    g_autoptr(SweepRecord) record = sweep(target, one, &request);
    g_assert_cmpuint(record->tally->total.points, ==, OPEN_CAPACITY + 1000);
    g_assert_cmpuint(record->tally->total.misrounded, ==, 1000);
}

/* Tables of whole degrees: the entry below, which is not symmetric, and a line between entries. */
static uint64_t entry_below(Target target G_GNUC_UNUSED, uint64_t x) {
    return float_bits((float)sin(floorf(bits_float(x)) * (M_PI / 180)));
}

static uint64_t interpolated(Target target, uint64_t x) {
    const float below = floorf(bits_float(x));
    const float low = bits_float(entry_below(target, x));
    const float high = bits_float(entry_below(target, float_bits(below + 1)));
    return float_bits(low + (bits_float(x) - below) * (high - low));
}

/* A plain sweep passes over most points, and the search for the excess over most tiles. */
static void test_plain_sweep(void) {
    static const struct {
        const char *range;
        StandIn function;
        double rtol;
    } ROWS[] = {
        {"172:188", entry_below, 0},   {"172:188", entry_below, 0.1},
        {"82:90", interpolated, 1e-5}, {"-188:-172", interpolated, 1e-3},
        {"82:90", interpolated, 1e-3}, {"-1e-39:1e-39", entry_below, 1e-5},
    };
    const Target target = target_numbered(FN_SIN, TYPE_F32, UNIT_DEG);
    const Format format = target.type->format;
    const Reference *reference = reference_for(target);
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++) {
        const Range range = fixture_range(ROWS[i].range, target.type);
        Witness max_abs = {0};
        Witness max_excess = {0};
        for (int negative = 0; negative < 2; negative++) {
            const Span side = range_side(format, range, negative);
            for (uint64_t k = 0; k < side.count; k++) {
                const uint64_t x = (side.first + k) | (negative ? format_sign(format) : 0);
                const uint64_t y = ROWS[i].function(target, x);
                const Score score = reference_score(reference, x, y);
                witness_merge(format, &max_abs, &(Witness){true, x, y, score_key(score.error)});
                excess_add_point(&max_excess, target, ROWS[i].rtol, x, y, score);
            }
        }
        const SweepRequest request = {.range = range, .plain = true, .rtol = ROWS[i].rtol};
        g_autoptr(SweepRecord) got = sweep(target, ROWS[i].function, &request);
        g_assert_cmpuint(got->tally->total.points, ==, range_count(format, range));
        assert_same_witness(&got->tally->max_abs, &max_abs);
        if (ROWS[i].rtol > 0)
            assert_same_witness(&got->max_excess, &max_excess);
    }
}

static uint64_t restless(Target target, uint64_t x) {
    static int calls;
    return exact_rounded(target, x) + (g_atomic_int_add(&calls, 1) == 0 ? 9 : 0);
}

static void test_results_must_repeat(void) {
    const Target target = target_numbered(FN_SIN, TYPE_F16, UNIT_RAD);
    g_autoptr(GError) error = NULL;
    g_assert_null(sweep_or_fail(
        target, restless, &(SweepRequest){.range = fixture_range("1:1.5", target.type)}, &error));
    g_assert_error(error, SINESCOPE_ERROR, ERROR_FAULT);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sweep/against-plain-loop", test_against_plain_loop);
    g_test_add_func("/sweep/shards-merge", test_shards_merge);
    g_test_add_func("/sweep/rms", test_rms);
    g_test_add_func("/sweep/first-failure", test_first_failure);
    g_test_add_func("/sweep/nan-is-unbounded", test_nan_is_unbounded);
    g_test_add_func("/sweep/ties-go-to-the-smallest", test_ties_go_to_the_smallest);
    g_test_add_func("/sweep/no-input-counts-twice", test_no_input_counts_twice);
    g_test_add_func("/sweep/tiny-bounds", test_tiny_bounds);
    g_test_add_func("/sweep/many-open-points", test_many_open_points);
    g_test_add_func("/sweep/plain", test_plain_sweep);
    g_test_add_func("/sweep/results-must-repeat", test_results_must_repeat);
    return g_test_run();
}
