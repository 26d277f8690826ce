#include "harness/jobs/grader/derivation.h"

static void add_record(Findings *findings, const SweepRecord *record) {
    witness_merge(BINARY32, &findings->worst, &record->tally->max_abs);
    witness_merge(BINARY32, &findings->excess,
                  record->rtol > 0 ? &record->max_excess : &record->tally->max_abs);
}

double findings_add_tier(Findings *findings, const Solution *solution, const Tier *tier,
                         double rtol) {
    g_autofree float *results = solution ? check_results(solution, tier, NULL) : NULL;
    if (!results)
        return NAN;
    g_autoptr(SweepRecord) record = tier_score(solution->exercise, tier, results, rtol, NULL);
    if (findings)
        add_record(findings, record);
    return figures_max_abs(&record->tally->total);
}

bool findings_add_sweep(Findings *findings, const Solution *solution, SweepRequest request,
                        GraderRecord *coverage, GError **error) {
    const Exercise *exercise = solution->exercise;
    request.range = exercise->range;
    request.plain = true;
    findings->fault_input = NAN;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Program) program =
        kernel_program(&solution->kernel, exercise->method, &findings->fault_input, &cause);
    g_autoptr(SweepRecord) record = program ? sweep_run(program, &request, &cause) : NULL;
    if (!record) {
        const Device *device = solution->kernel.module->device;
        findings->faulted = cause->code == ERROR_FAULT && device == device->checker;
        return findings->faulted || fail(error, cause->code, "%s", cause->message);
    }
    add_record(findings, record);
    if (coverage) {
        coverage->points = record->tally->total.points;
        coverage->exhaustive = record->exhaustive;
    }
    return true;
}
