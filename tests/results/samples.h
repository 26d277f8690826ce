/* Results for the tests of the writer and the reader. */
#pragma once

#include "harness/results/results.h"
#include "reference/exact.h"
#include "tests/common/run.h"

/* A method that uses every field. */
static inline Method *sample_method(int type) {
    Method *method = method_new("look_up(x) /* \"π\" */");
    method->target = target_of(&FUNCTIONS[FN_SIN], &TYPES[type], &UNITS[UNIT_DEG]);
    method->summary = g_strdup("A table");
    method->main = true;
    method->setup = g_strdup("stage();");
    method->header = g_strdup("table.cuh");
    method->includes = g_strsplit("a.cuh,b c.cuh", ",", 0);
    method_add_flags(method, "-DA=1");
    method->table = g_strdup("entries");
    method->table_size = 360;
    method->table_limit = 16384;
    method->table_kind = TABLE_TEXTURE_LINEAR;
    method->documented =
        (Documented){DOCUMENTED_ABS, 1e-3, g_strdup("-pi:pi"), .source = g_strdup("A book")};
    return method;
}

/* One shard of 400 points of a period, whose results are up to two steps off. */
static inline SweepRecord *sample_record(int type, Shard shard) {
    g_autoptr(Method) method = sample_method(type);
    const Target target = method->target;
    SweepRecord *record = sweep_record_new(method, range_period(target), "gpu");
    record->samples = 400;
    record->seed = UINT64_MAX;
    record->shard = shard;
    record->seconds = 0.1;
    for (unsigned i = shard.index; i < record->samples; i += MAX(shard.count, 1)) {
        const uint64_t x = exact_round_double(target.type->format, 0.7 * i - 179, MPFR_RNDN);
        const uint64_t y = exact_rounded(target, x) + i % 3;
        tally_add_point(record->tally, x, y, exact_score(target, x, y), 1.0 / 400);
    }
    sweep_record_certify(record);
    return record;
}

static inline void add_limit(SweepRecord *record, int role, LimitKind kind, double failing) {
    const uint64_t x = exact_round_double(record->tally->target.type->format, failing, MPFR_RNDN);
    const Limit limit = {kind, 0.5, role, .failure = {failing != 0, x, 0, 0}};
    g_array_append_val(record->limits, limit);
}

/* A record with every optional part. Its first failure is at 30 degrees. */
static inline SweepRecord *full_record(int type) {
    SweepRecord *record = sample_record(type, (Shard){1, 2});
    const Format format = TYPES[type].format;
    record->caveat = g_strdup("A caveat");
    record->memory = type == TYPE_F32 ? (MemoryCheck){.inputs = 99}
                                      : (MemoryCheck){.why_not = g_intern_string("a reason")};
    add_limit(record, LIMIT_BUDGET, LIMIT_ABS, 1);
    add_limit(record, LIMIT_CHECK, LIMIT_ULP, -30);
    add_limit(record, LIMIT_CHECK, LIMIT_ULP_DISTANCE, 30);
    add_limit(record, LIMIT_CHECK, LIMIT_ABS, 90);
    add_limit(record, LIMIT_DOCUMENTED, LIMIT_ABS, 0);
    const Special specials[] = {{g_strdup("-0"), format_sign(format), 0},
                                {g_strdup("inf"), format_infinity(format), format_ones(format)}};
    g_array_append_vals(record->specials, specials, G_N_ELEMENTS(specials));
    return record;
}

/* The JSON of a results file that holds this record, which it frees. */
static inline json_t *file_json(SweepRecord *record) {
    g_autoptr(Results) results = results_new();
    results->environment.gpu = g_strdup("A card");
    g_ptr_array_add(results->sweeps, record);
    return results_to_json(results);
}

static inline Results *parse_text(const char *text) {
    g_autoptr(GError) error = NULL;
    Results *results = results_parse(text, strlen(text), "sample.json", &error);
    g_assert_no_error(error);
    return results;
}
