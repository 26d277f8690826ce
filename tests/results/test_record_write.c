#include "tests/results/samples.h"

#include <float.h>

static Results *read_back(json_t *json) {
    g_autofree char *text = json_text(json);
    return parse_text(text);
}

static void assert_round_trip(json_t *json) {
    g_autoptr(Results) results = read_back(json);
    g_autoptr(json_t) again = results_to_json(results);
    g_autofree char *first = json_text(json);
    g_autofree char *second = json_text(again);
    g_assert_cmpstr(first, ==, second);
}

static void assert_text_at(json_t *json, const char *path, const char *expected) {
    g_assert_cmpstr(json_string_value(json_at(json, path)), ==, expected);
}

static void test_round_trip(void) {
    for (int type = 0; type < TYPE_COUNT; type++) {
        g_autoptr(json_t) json = file_json(full_record(type));
        assert_round_trip(json);
    }
}

static void test_bound(void) {
    SweepRecord *record = sample_record(TYPE_F64, (Shard){0, 0});
    record->bound = bound_new(TYPES[TYPE_F64].format, record->tally->range);
    record->bound->max_distance = 3;
    record->bound->max_rel = INFINITY;
    g_autoptr(json_t) json = file_json(record);
    g_assert_cmpfloat(json_number_at(json, "sweeps.0.bound.max_ulp_distance"), ==, 3);
    g_assert_true(json_is_null(json_at(json, "sweeps.0.bound.max_rel")));
    assert_round_trip(json);
}

static void test_fields(void) {
    g_autoptr(json_t) json = file_json(full_record(TYPE_F32));
    json_t *sweep = json_at(json, "sweeps.0");
    assert_text_at(sweep, "range.lo", "-0x1.68p+7");
    assert_text_at(sweep, "seed", "18446744073709551615");
    assert_text_at(sweep, "definition.native_unit", "rad");
    assert_text_at(sweep, "definition.includes.1", "b c.cuh");
    assert_text_at(sweep, "first_failure.x", "0x1.ep+4");
    assert_text_at(sweep, "first_failure.exact", "0x1p-1");
    assert_text_at(sweep, "special_values.0.rounded", "-0x0p+0");
    assert_text_at(sweep, "special_values.1.rounded", "nan");
    g_assert_cmpint(json_integer_value(json_at(sweep, "points")), ==, 200);
    g_assert_cmpint(json_integer_value(json_at(sweep, "misrounded")), ==, 133);
    g_assert_cmpint(json_integer_value(json_at(sweep, "max_ulp_distance")), ==, 2);
    g_assert_cmpint(json_integer_value(json_at(sweep, "memory_check.inputs")), ==, 99);
    g_assert_true(json_is_true(json_at(sweep, "max_ulp.lower_bound")));
    g_assert_true(json_is_null(json_at(sweep, "envelope.min.255")));
}

static void test_exhaustive_pass(void) {
    SweepRecord *record = sample_record(TYPE_F16, (Shard){0});
    record->exhaustive = true;
    add_limit(record, LIMIT_REACH, LIMIT_ABS, 1);
    add_limit(record, LIMIT_CHECK, LIMIT_ULP, 0);
    g_autoptr(json_t) json = file_json(record);
    g_assert_nonnull(json_at(json, "sweeps.0.max_ulp.value"));
    g_assert_null(json_at(json, "sweeps.0.max_ulp.lower_bound"));
    g_assert_null(json_at(json, "sweeps.0.first_failure"));
    assert_round_trip(json);
}

static void test_no_points(void) {
    g_autoptr(json_t) json = file_json(sample_record(TYPE_F64, (Shard){400, 401}));
    g_assert_true(json_is_null(json_at(json, "sweeps.0.max_ulp")));
    assert_round_trip(json);
}

static void test_unbounded(void) {
    SweepRecord *record = sample_record(TYPE_F64, (Shard){0});
    const Target target = record->tally->target;
    const uint64_t x = double_bits(179);
    const uint64_t y = double_bits(NAN);
    tally_add_point(record->tally, x, y, exact_score(target, x, y), 1);
    record->tally->total.max_distance = UINT64_MAX;
    sweep_record_certify(record);
    g_autoptr(json_t) json = file_json(record);
    g_assert_cmpfloat(json_real_value(json_at(json, "sweeps.0.max_abs.value")), ==, DBL_MAX);
    g_assert_cmpint(json_integer_value(json_at(json, "sweeps.0.max_ulp_distance")), ==, INT64_MAX);
    assert_text_at(json, "sweeps.0.max_abs.y", "nan");
    assert_round_trip(json);
}

static void test_rounds_outward(void) {
    SweepRecord *record = sample_record(TYPE_F32, (Shard){400, 401});
    const Score score = {.error = 0.12340001, .ulps = 1.0000001};
    tally_add_point(record->tally, record->tally->range.lo, 0, score, 1);
    g_autoptr(json_t) json = file_json(record);
    json_t *sweep = json_at(json, "sweeps.0");
    g_assert_cmpint(json_integer_value(json_at(sweep, "binades.exponent.0")), ==, 7);
    g_assert_cmpfloat(json_real_value(json_at(sweep, "binades.max_ulp.0")), ==, 1.00001);
    g_assert_cmpfloat(json_real_value(json_at(sweep, "binades.max_abs.0")), ==, 0.123401);
    g_assert_cmpfloat(json_real_value(json_at(sweep, "envelope.min.0")), ==, 0.1234);
    g_assert_cmpfloat(json_real_value(json_at(sweep, "envelope.max.0")), ==, 0.1235);
}

/* Shards that went through files add up to the single run; the RMS but for its order of adding. */
static void test_shards_merge(void) {
    enum { SHARDS = 7 };
    SweepRecord *single = sample_record(TYPE_F32, (Shard){0});
    SweepRecord *merged = sample_record(TYPE_F32, (Shard){400, 401});
    merged->shard = single->shard;
    for (unsigned index = 0; index < SHARDS; index++) {
        g_autoptr(json_t) json = file_json(sample_record(TYPE_F32, (Shard){index, SHARDS}));
        g_autoptr(Results) shard = read_back(json);
        tally_merge(merged->tally, ((SweepRecord *)shard->sweeps->pdata[0])->tally);
    }
    sweep_record_certify(merged);
    g_assert_cmpfloat_with_epsilon(tally_rms(merged->tally) / tally_rms(single->tally), 1, 1e-12);
    merged->tally->squares = single->tally->squares;
    merged->tally->weight = single->tally->weight;
    g_autoptr(json_t) expected = file_json(single);
    g_autoptr(json_t) got = file_json(merged);
    g_assert_true(json_equal(json_at(got, "sweeps"), json_at(expected, "sweeps")));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/write/round-trip", test_round_trip);
    g_test_add_func("/write/bound", test_bound);
    g_test_add_func("/write/fields", test_fields);
    g_test_add_func("/write/exhaustive-pass", test_exhaustive_pass);
    g_test_add_func("/write/no-points", test_no_points);
    g_test_add_func("/write/unbounded", test_unbounded);
    g_test_add_func("/write/rounds-outward", test_rounds_outward);
    g_test_add_func("/write/shards-merge", test_shards_merge);
    return g_test_run();
}
