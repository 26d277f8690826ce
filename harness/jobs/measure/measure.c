#include "harness/jobs/measure/measure.h"

#include "harness/compile/catalogue.h"
#include "harness/device/expression.h"
#include "harness/jobs/cost/timing.h"
#include "harness/jobs/prove/prove.h"
#include "harness/results/recorded.h"

/* Binades stand alone within these exponents of 1: see tally_fold. 128 takes in every normal
 * float32. */
static const int DETAILS[] = {
    [SCOPE_RANGE] = 128, [SCOPE_PERIOD] = 16, [SCOPE_WHOLE] = 128, [SCOPE_TABLE_SIZE] = 1};

/* The same for a method that means nothing at most floats. */
enum { SHORT_RANGE_DETAIL = 32 };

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
    environment->nvcc = device->nvcc ? g_strdup(device->nvcc->version) : NULL;
    environment->arch = device->nvcc ? g_strdup_printf("sm_%d", device->arch) : NULL;
    return results;
}

static void add_limit(GArray *limits, unsigned role, LimitKind kind, double value) {
    g_array_append_vals(limits, &(Limit){kind, value, .role = role}, 1);
}

/* For the whole type, which comes with its `period`: the reach. For that and for the user's range:
 * the budgets. For any range: the method's documented bound, if it is stated for just that range.
 */
static GArray *limits_for(const Method *method, Range range, Scope scope,
                          const SweepRecord *period) {
    GArray *limits = g_array_new(FALSE, FALSE, sizeof(Limit));
    for (size_t i = 0; (period || scope == SCOPE_RANGE) && i < G_N_ELEMENTS(BUDGETS); i++)
        add_limit(limits, LIMIT_BUDGET, LIMIT_ABS, BUDGETS[i]);
    if (period)
        add_limit(limits, LIMIT_REACH, LIMIT_ABS, fmin(REACH_FACTOR * period->max_abs, DBL_MAX));
    const Documented *documented = &method->documented;
    const LimitKind kind = documented->kind == DOCUMENTED_ABS ? LIMIT_ABS : LIMIT_ULP_DISTANCE;
    Range stated;
    if (documented->kind != DOCUMENTED_NONE &&
        range_parse(documented->range, method->target.input, &stated, NULL) &&
        range_equal(stated, range))
        add_limit(limits, LIMIT_DOCUMENTED, kind, documented->value);
    return limits;
}

/* Gives the record a proof's bound, and the worst inputs and failures that the proof came upon.
 * Those inputs depend on the code, so they stay out of the counts and the digest, which must be
 * equal for any two methods that give the same bits. */
static bool add_proof(Program *program, SweepRequest request, SweepRecord *record, GError **error) {
    Tally *tally = record->tally;
    request.samples = 1;
    request.progress = NULL;
    g_autoptr(SweepRecord) proof = prove_run(program, &request, 0, error);
    if (!proof)
        return false;
    record->bound = g_steal_pointer(&proof->bound);
    record->unproved = g_steal_pointer(&proof->unproved);
    const Format format = tally->target.input->format;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        witness_merge(format, &tally->worst[measure], &proof->tally->worst[measure]);
    tally->total.max_distance = MAX(tally->total.max_distance, proof->tally->total.max_distance);
    limits_merge(format, record->limits, proof->limits);
    sweep_record_certify(record);
    return prove_check(record, error);
}

/* Appends a sweep of one period; or, given that sweep, one of the whole type. SCOPE_RANGE keeps the
 * request's range. */
static SweepRecord *add_sweep(Program *program, SweepRequest request, Scope scope,
                              const SweepRecord *period, GPtrArray *sweeps, GError **error) {
    const Target target = program->method->target;
    if (scope != SCOPE_RANGE)
        request.range = period ? range_all(target.input->format) : range_period(target);
    g_autoptr(GArray) limits = limits_for(program->method, request.range, scope, period);
    request.limits = limits;
    request.shard = (Shard){0, 0};
    SweepRecord *record = sweep_run(program, &request, error);
    if (!record)
        return NULL;
    g_ptr_array_add(sweeps, record);
    /* A remedy that overflows is for a shorter range, which its header gives. */
    const bool overflows =
        record->tally->total.nonfinite && g_str_equal(program->method->family, "Remedies");
    const bool provable =
        target.input == &TYPES[TYPE_F64] && !record->exhaustive && !record->fault && !overflows;
    if (provable && !add_proof(program, request, record, error))
        return NULL;
    record->scope = scope;
    record->detail = overflows && scope == SCOPE_WHOLE ? SHORT_RANGE_DETAIL : DETAILS[scope];
    tally_fold(record->tally, record->detail);
    if (scope != SCOPE_WHOLE && scope != SCOPE_RANGE)
        g_array_set_size(record->specials, 0);
    return record;
}

/* Appends two sweeps: one period around zero, and the whole type; or one, of the job's range. */
static bool sweep_method(const MeasureJob *job, const Method *method, GPtrArray *sweeps,
                         GError **error) {
    g_autoptr(Program) program = program_open(job->device, method, error);
    if (program && program->caveat)
        job->note("%s: %s", method->name, program->caveat);
    g_autoptr(GArray) inputs = results_all_notable_inputs(job->known, method->target);
    SweepRequest request = job->request;
    request.inputs = inputs;
    if (job->ranges) {
        request.range = job->ranges[method->target.type - TYPES];
        return program && add_sweep(program, request, SCOPE_RANGE, NULL, sweeps, error);
    }
    const SweepRecord *period =
        program ? add_sweep(program, request, SCOPE_PERIOD, NULL, sweeps, error) : NULL;
    if (job->whole_mains && method->main && !format_is_wide(method->target.input->format))
        request.samples = 0;
    return period && add_sweep(program, request, SCOPE_WHOLE, period, sweeps, error);
}

/* Copies of those of the methods that are plain tables in constant memory, at a series of sizes. */
static GPtrArray *table_series(const GPtrArray *methods) {
    GPtrArray *series = g_ptr_array_new_with_free_func((GDestroyNotify)method_free);
    FOR_EACH(const Method, method, methods) {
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

static bool sweep_table_size(const MeasureJob *job, const Method *method, GPtrArray *sweeps,
                             GError **error) {
    g_autoptr(Program) program = program_open(job->device, method, error);
    SweepRecord *record =
        program ? add_sweep(program, job->request, SCOPE_TABLE_SIZE, NULL, sweeps, error) : NULL;
    if (record)
        record->tally->has_envelope = false;
    return record != NULL;
}

/* The work on one method, which is independent of all other. */
typedef struct {
    const Method *method;
    bool (*sweep)(const MeasureJob *job, const Method *method, GPtrArray *sweeps,
                  GError **error); /* NULL: compile it for timing */
    GPtrArray *sweeps;
} Part;

typedef struct {
    const MeasureJob *job;
    GPtrArray *order; /* of the parts, as they are to start */
} Schedule;

static bool run_part(size_t index, void *data, GError **error) {
    const Schedule *schedule = data;
    const Part *part = schedule->order->pdata[index];
    if (!part->sweep)
        cost_prepare(schedule->job->device, part->method);
    return !part->sweep || part->sweep(schedule->job, part->method, part->sweeps, error) ||
           fail_within(error, "%s: ", part->method->name);
}

/* While a card sweeps one method, the cores compile, prove and tally others. Those of float64 take
 * longest, and start first. */
static bool run_together(const MeasureJob *job, GArray *parts, GError **error) {
    MeasureJob quiet = *job;
    quiet.request.progress = NULL;
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    FOR_EACH_VALUE(Part, part, parts)
        g_ptr_array_insert(order, part->method->target.type == &TYPES[TYPE_F64] ? 0 : -1, part);
    return parallel_for(
        order->len,
        (Loop){run_part, &(Schedule){&quiet, order}, job->request.progress, "measuring"}, error);
}

static bool run_in_turn(const MeasureJob *job, GArray *parts, GError **error) {
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_autoptr(GPtrArray) methods = g_ptr_array_new();
    g_autoptr(GPtrArray) timed = g_ptr_array_new();
    size_t sweeps = 0;
    FOR_EACH_VALUE(Part, part, parts) {
        if (part->sweep)
            g_ptr_array_add(order, part);
        g_ptr_array_add(part->sweep ? methods : timed, (void *)part->method);
        sweeps += (part->sweep != NULL) + (part->sweep == sweep_method && !job->ranges);
    }
    expression_build_all(job->device, methods, NULL, job->request.progress);
    cost_prepare_all(job->device, timed);
    MeasureJob each = *job;
    each.request.progress = progress_of_parts(job->request.progress, sweeps);
    for (size_t i = 0; i < order->len; i++)
        if (!run_part(i, &(Schedule){&each, order}, error))
            return false;
    return true;
}

/* A sweep that the host scores has all cores already. A user's code may fault, which ends all work
 * on a card, and must then be blamed alone. */
static bool sweep_parts(const MeasureJob *job, GArray *parts, Results *results, GError **error) {
    bool together = job->device->can_score && !job->request.mpfr;
    FOR_EACH_VALUE(Part, part, parts) {
        together &= !method_has_users_code(part->method);
        part->sweeps = g_ptr_array_new();
    }
    const bool done = (together ? run_together : run_in_turn)(job, parts, error);
    FOR_EACH_VALUE(Part, part, parts)
        g_ptr_array_extend_and_steal(results->sweeps, part->sweeps);
    return done;
}

static bool time_methods(const MeasureJob *job, const GPtrArray *methods, Results *results,
                         GError **error) {
    FOR_EACH(const SweepRecord, sweep, results->sweeps)
        if (sweep->fault) /* the card runs nothing after it */
            return true;
    g_auto(Timer) timer = {.device = job->device};
    FOR_EACH(const Method, method, methods) {
        if (method->kind != KIND_EXPRESSION)
            continue;
        g_autoptr(GError) cause = NULL;
        CostRecord *record = cost_measure(&timer, method, &cause);
        job->request.progress("timing", (method_index + 1.0) / methods->len);
        if (record)
            g_ptr_array_add(results->costs, record);
        else if (cause->code == ERROR_FAULT && job->ranges)
            job->note("%s is not timed, since that takes angles outside --range: %s", method->name,
                      cause->message);
        else
            return fail(error, cause->code, "%s: %s", method->name, cause->message);
    }
    return true;
}

/* The part of a list that lies in `share`, if the list begins at `start` in a longer one. */
static GPtrArray *part_of(const GPtrArray *list, Span share, uint64_t start) {
    const Span own = span_overlap(share, start, start + list->len);
    GPtrArray *part = g_ptr_array_new();
    for (uint64_t i = 0; i < own.count; i++)
        g_ptr_array_add(part, list->pdata[own.first - start + i]);
    return part;
}

bool measure_job_run(const MeasureJob *job, Results *results, GError **error) {
    g_autoptr(GPtrArray) series =
        job->table_series ? table_series(job->methods) : g_ptr_array_new();
    g_autoptr(GPtrArray) timed = g_ptr_array_new();
    if (cost_possible(job->device, NULL)) {
        g_ptr_array_extend(timed, (GPtrArray *)job->methods, NULL, NULL);
        if (job->catalogue)
            g_ptr_array_extend(timed, (GPtrArray *)catalogue_comparisons(), NULL, NULL);
    }
    const Shard shard = job->request.shard;
    const Span share = shard_share(shard, job->methods->len + series->len);
    g_autoptr(GPtrArray) own_methods = part_of(job->methods, share, 0);
    g_autoptr(GPtrArray) own_series = part_of(series, share, job->methods->len);
    g_autoptr(GPtrArray) own_timed = part_of(timed, shard_share(shard, timed->len), 0);

    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    FOR_EACH(const Method, method, own_methods)
        g_array_append_vals(parts, &(Part){method, .sweep = sweep_method}, 1);
    FOR_EACH(const Method, method, own_series)
        g_array_append_vals(parts, &(Part){method, .sweep = sweep_table_size}, 1);
    FOR_EACH(const Method, method, own_timed)
        g_array_append_vals(parts, &(Part){method, .sweep = NULL}, 1);
    return sweep_parts(job, parts, results, error) && time_methods(job, own_timed, results, error);
}
