#include "harness/jobs/grader/tolerance/derivation.h"
#include "harness/sweep/memory.h"

/* Of a range of doubles, which has far too many to try. */
enum { WIDE_SAMPLES = 1 << 26 };

static void add_witness(Finding *finding, const Exercise *output, const Witness *witness) {
    const Witness before = finding->witness;
    witness_merge(exercise_format(output), &finding->witness, witness);
    if (!before.found || finding->witness.x != before.x || finding->witness.key != before.key)
        finding->output = output;
}

static void add_record(Findings *findings, const Exercise *output, const SweepRecord *record) {
    add_witness(&findings->worst, output, &record->tally->max_abs);
    add_witness(&findings->excess, output,
                record->rtol > 0 ? &record->max_excess : &record->tally->max_abs);
}

double findings_add_tier(Findings *findings, const Solution *solution, const Tier *tier,
                         double rtol) {
    if (!solution)
        return NAN;
    double largest = 0;
    FOR_EACH_OUTPUT(output, solution->exercise) {
        const Solution view = solution_for(solution, output);
        g_autofree double *results = check_results(&view, tier, NULL);
        if (!results)
            return NAN;
        g_autoptr(SweepRecord) record = tier_score(output, tier, results, rtol, NULL);
        if (findings)
            add_record(findings, output, record);
        largest = fmax(largest, figures_max_abs(&record->tally->total));
    }
    return largest;
}

/* A fault that the checker names is a finding. Anything else is an error. */
static bool keep_fault(Findings *findings, const Solution *solution, const GError *cause,
                       GError **error) {
    const Device *device = solution->kernel.device;
    findings->faulted = cause->code == ERROR_FAULT && device == device->checker;
    return findings->faulted || fail(error, cause->code, "%s", cause->message);
}

bool findings_add_sweep(Findings *findings, const Solution *solution, SweepRequest request,
                        GraderRecord *coverage, GError **error) {
    request.range = solution->exercise->range;
    request.plain = true;
    if (!request.samples && format_is_wide(exercise_format(solution->exercise)))
        request.samples = WIDE_SAMPLES;
    findings->fault_input = NAN;
    FOR_EACH_OUTPUT(output, solution->exercise) {
        const Solution view = solution_for(solution, output);
        g_autoptr(GError) cause = NULL;
        g_autoptr(Program) program =
            kernel_program(&view.kernel, output->method, &findings->fault_input, &cause);
        g_autoptr(SweepRecord) record = program ? sweep_run(program, &request, &cause) : NULL;
        if (!record)
            return keep_fault(findings, solution, cause, error);
        add_record(findings, output, record);
        if (coverage) {
            coverage->points = record->tally->total.points;
            coverage->exhaustive = record->exhaustive;
        }
    }
    return true;
}

bool findings_try_memory(Findings *findings, const Solution *solution, SweepRequest request,
                         MemoryCheck *check, GError **error) {
    request.range = solution->exercise->range;
    findings->fault_input = NAN;
    *check = (MemoryCheck){0};
    g_autoptr(GError) cause = NULL;
    g_autoptr(Program) program = kernel_program(&solution->kernel, solution->exercise->method,
                                                &findings->fault_input, &cause);
    return (program && memory_try_range(program, &request, MEMORY_SAMPLES, check, &cause)) ||
           keep_fault(findings, solution, cause, error);
}

double finding_angle(const Finding *finding) {
    return exercise_value(finding->output, finding->witness.x);
}

double finding_result(const Finding *finding, const Solution *solution, double *error) {
    const Solution view = solution_for(solution, finding->output);
    const double angle = finding_angle(finding);
    double result;
    if (!solution_run(&view, &angle, &result, 1, NULL, NULL))
        result = NAN;
    *error = isfinite(result) ? fabs(exact_score(finding->output->target, finding->witness.x,
                                                 exercise_bits(finding->output, result))
                                         .error)
                              : INFINITY;
    return result;
}
