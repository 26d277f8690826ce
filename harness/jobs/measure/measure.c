#include "harness/jobs/measure/measure.h"

/* Binades stand alone within these exponents of 1: see tally_fold. The second takes in every
 * normal binary32. */
enum { PERIOD_DETAIL = 16, WHOLE_DETAIL = 128 };

/* A method is usable as far out as its error stays within this many times that of one period. */
enum { REACH_FACTOR = 10 };

enum { SMALLEST_TABLE = 16 };

static const double BUDGETS[] = {1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7};

Results *measure_results_new(const Device *device) {
    Results *results = results_new();
    Environment *environment = &results->environment;
    environment->gpu = g_strdup(device->gpu);
    environment->cpu = g_strdup(device->cpu);
    environment->driver = g_strdup(device->driver);
    environment->nvcc = g_strdup(device->nvcc->version);
    environment->arch = g_strdup_printf("sm_%d", device->arch);
    return results;
}

static void add_limit(GArray *limits, Limit limit) {
    g_array_append_val(limits, limit);
}

/* Adds the method's documented bound if it is stated for just this range. */
static void add_documented(GArray *limits, const Method *method, Range range) {
    const Documented *documented = &method->documented;
    Range stated;
    if (documented->kind != DOCUMENTED_NONE &&
        range_parse(documented->range, method->target.input, &stated, NULL) &&
        range_equal(stated, range))
        add_limit(limits, (Limit){.kind = documented->kind == DOCUMENTED_ABS ? LIMIT_ABS
                                                                             : LIMIT_ULP_DISTANCE,
                                  .value = documented->value,
                                  .role = LIMIT_DOCUMENTED});
}

static SweepRecord *run(Program *program, SweepRequest request, Range range, GArray *limits,
                        Scope scope, int detail, GError **error) {
    add_documented(limits, program->method, range);
    request.range = range;
    request.limits = limits;
    request.shard = (Shard){0, 0};
    SweepRecord *record = sweep_run(program, &request, error);
    if (!record)
        return NULL;
    record->scope = scope;
    record->detail = detail;
    tally_fold(record->tally, detail);
    return record;
}

bool measure_method(Program *program, const SweepRequest *request, Results *results,
                    GError **error) {
    const Target target = program->method->target;
    g_autoptr(GArray) limits = g_array_new(FALSE, FALSE, sizeof(Limit));
    g_autoptr(SweepRecord) period =
        run(program, *request, range_period(target), limits, SCOPE_PERIOD, PERIOD_DETAIL, error);
    if (!period)
        return false;
    g_array_set_size(period->specials, 0);

    g_array_set_size(limits, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(BUDGETS); i++)
        add_limit(limits, (Limit){.kind = LIMIT_ABS, .value = BUDGETS[i], .role = LIMIT_BUDGET});
    add_limit(limits, (Limit){.kind = LIMIT_ABS,
                              .value = fmin(REACH_FACTOR * period->max_abs, DBL_MAX),
                              .role = LIMIT_REACH});
    SweepRecord *whole = run(program, *request, range_all(target.input->format), limits,
                             SCOPE_WHOLE, WHOLE_DETAIL, error);
    if (!whole)
        return false;
    g_ptr_array_add(results->sweeps, g_steal_pointer(&period));
    g_ptr_array_add(results->sweeps, whole);
    return true;
}

GPtrArray *measure_table_series(const GPtrArray *methods) {
    GPtrArray *series = g_ptr_array_new_with_free_func((GDestroyNotify)method_free);
    FOR_EACH (const Method, method, methods) {
        if (g_strcmp0(method->header, "table_constant.cuh") != 0)
            continue;
        for (int size = SMALLEST_TABLE; size <= method->table_limit; size *= 4) {
            Method *sized = method_copy(method);
            sized->table_size = size;
            g_ptr_array_add(series, sized);
        }
    }
    return series;
}

bool measure_table_size(Program *program, const SweepRequest *request, Results *results,
                        GError **error) {
    g_autoptr(GArray) limits = g_array_new(FALSE, FALSE, sizeof(Limit));
    SweepRecord *record = run(program, *request, range_period(program->method->target), limits,
                              SCOPE_TABLE_SIZE, 1, error);
    if (!record)
        return false;
    g_array_set_size(record->specials, 0);
    record->tally->has_envelope = false;
    g_ptr_array_add(results->sweeps, record);
    return true;
}
