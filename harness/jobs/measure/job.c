#include "harness/jobs/measure/job.h"

#include "harness/compile/catalogue.h"
#include "harness/device/expression.h"
#include "harness/jobs/cost/timing.h"
#include "harness/results/recorded.h"

/* A Progress takes no context, so the job's own is kept here. */
static struct {
    Progress tell;
    double done, total; /* in sweeps and timings */
} overall;

static void tell_overall(const char *label, double fraction) {
    if (overall.tell)
        overall.tell(label, (overall.done + fraction) / overall.total);
    overall.done += fraction >= 1;
}

typedef bool (*Step)(const MeasureJob *job, const Method *method, Results *results, GError **error);

static bool sweep_method(const MeasureJob *job, const Method *method, Results *results,
                         GError **error) {
    if (job->catalogue && !expression_fits(job->device, method)) {
        job->note("%s is left out: textures need a GPU", method->name);
        overall.done += 2;
        return true;
    }
    g_autoptr(Program) program = expression_program(job->device, method, error);
    if (program && program->caveat)
        job->note("%s: %s", method->name, program->caveat);
    g_autoptr(GArray) inputs = results_all_notable_inputs(job->known, method->target);
    SweepRequest request = job->request;
    request.inputs = inputs;
    request.progress = tell_overall;
    return program && measure_method(program, &request, results, error);
}

static bool sweep_table_size(const MeasureJob *job, const Method *method, Results *results,
                             GError **error) {
    g_autoptr(Program) program = expression_program(job->device, method, error);
    SweepRequest request = job->request;
    request.progress = tell_overall;
    return program && measure_table_size(program, &request, results, error);
}

static bool time_method(const MeasureJob *job, const Method *method, Results *results,
                        GError **error) {
    CostRecord *record = cost_measure(job->device, method, error);
    if (record)
        g_ptr_array_add(results->costs, record);
    tell_overall(method->name, 1);
    return record != NULL;
}

static bool for_each(const MeasureJob *job, Step step, const GPtrArray *methods, Results *results,
                     GError **error) {
    FOR_EACH (const Method, method, methods) {
        if (!step(job, method, results, error)) {
            g_prefix_error(error, "%s: ", method->name);
            return false;
        }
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
        job->table_series ? measure_table_series(job->methods) : g_ptr_array_new();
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

    overall.tell = job->request.progress;
    overall.done = 0;
    overall.total = 2.0 * own_methods->len + own_series->len + own_timed->len;
    expression_build_all(job->device, own_methods, NULL, overall.tell);
    expression_build_all(job->device, own_series, NULL, overall.tell);
    cost_prepare_all(job->device, own_timed);
    return for_each(job, sweep_method, own_methods, results, error) &&
           for_each(job, sweep_table_size, own_series, results, error) &&
           for_each(job, time_method, own_timed, results, error);
}
