#include "harness/jobs/grader/derivation.h"

#include "harness/jobs/grader/advice.h"
#include "harness/jobs/grader/threshold.h"

/* Samples for the first search, and for the memory checks that go with a sweep on the card. */
enum { SEARCH_SAMPLES = 1 << 19, MEMORY_SAMPLES = 1 << 22 };

float derivation_result(const Solution *solution, float angle, double *error) {
    float result;
    if (!kernel_run(&solution->kernel, &angle, &result, 1, NULL, NULL))
        result = NAN;
    const Target target = solution->exercise->target;
    *error = fabs(exact_score(target, float_bits(angle), float_bits(result)).error);
    return result;
}

static size_t accepted(const Derivation *self) {
    return self->class->exercise->accept->len;
}

static bool is_sound(const Derivation *self, size_t i) {
    return !verdict_reason(&self->class->submissions[i].verdict) &&
           !self->swept[i].findings.faulted;
}

/* A solution that cannot run is a slip of the author's, in whichever folder it lies. Only a table
 * of the wrong shape can be meant. */
static bool compile_all(Derivation *self, GError **error) {
    Submission *submissions = self->class->submissions;
    for (size_t i = 0; i < self->class->count; i++)
        submissions[i].source = self->class->exercise->sources->pdata[i];
    if (!class_compile(self->class, error))
        return false;
    for (size_t i = 0; i < self->class->count; i++) {
        if (verdict_first(&submissions[i].verdict) < CHECK_CONSTANT_MEMORY)
            return fail(error, ERROR_INPUT, "%s: %s", submissions[i].source->name,
                        verdict_reason(&submissions[i].verdict));
        self->swept[i].solution = submissions[i].solution;
    }
    return true;
}

static void add_suite(const Suite *suite, SweptSolution *one, double rtol) {
    for (int tier = 0; tier < TIER_COUNT; tier++)
        findings_add_tier(&one->findings, one->solution, &suite->tiers[tier], rtol);
}

static bool add_samples(SweptSolution *one, uint64_t samples, GError **error) {
    const SweepRequest request = {.samples = samples, .seed = DEFAULT_SEED};
    return findings_add_sweep(&one->findings, one->solution, request, NULL, error);
}

/* A device that checks no accesses gets only what has first passed on samples. */
static bool sweep_one(Derivation *self, SweptSolution *one, const SweepRequest *request,
                      GError **error) {
    const Device *device = self->class->device;
    if (device == device->checker)
        return findings_add_sweep(&one->findings, one->solution, *request, self->record, error);
    SweptSolution sampled = *one;
    if (!add_samples(&sampled, MEMORY_SAMPLES, error))
        return false;
    if (sampled.findings.faulted) {
        *one = sampled;
        return true;
    }
    g_autoptr(Solution) copy = solution_copy(one->solution, device, error);
    return copy && findings_add_sweep(&one->findings, copy, *request, self->record, error);
}

static bool sweep_accepted(Derivation *self, const SweepRequest *request, GError **error) {
    for (size_t i = 0; i < accepted(self); i++) {
        add_suite(self->suite, &self->swept[i], request->rtol);
        if (is_sound(self, i) && !sweep_one(self, &self->swept[i], request, error))
            return false;
    }
    return true;
}

static float worst_input(const SweptSolution *one) {
    return bits_float((uint32_t)one->findings.worst.x);
}

/* Beside the solution's own error, a test sees the table's, and the rounding of the expected value
 * to a float. */
static double needed_atol(const Exercise *exercise, double error, double gain) {
    return threshold_ceiling(error) + gain * exercise->table_error + 0x1p-25;
}

static char *stem(const Source *source) {
    const char *name = strrchr(source->name, '/') + 1;
    return g_strndup(name, strlen(name) - strlen(".cu"));
}

static char *explain(const Derivation *self, size_t worst, double gain) {
    const Exercise *exercise = self->class->exercise;
    const SweptSolution *one = &self->swept[worst];
    const float x = worst_input(one);
    double error;
    derivation_result(one->solution, x, &error);
    g_autofree char *name = stem(self->class->submissions[worst].source);
    return g_strdup_printf(
        "The worst valid solution, %s, errs by %.6g at %s, and the table's own error may add %g. "
        "rtol is 0 because a table errs most where the sine crosses zero, and there a relative "
        "tolerance allows nothing.",
        name, error, advice_angle(exercise, x).text, gain * exercise->table_error);
}

/* The loose tier takes the whole sweep's tolerance, so that it holds for any input. */
static bool set_tolerances(Derivation *self, GError **error) {
    const Exercise *exercise = self->class->exercise;
    TierRecord *tiers = self->record->tiers;
    for (size_t i = 0; i < accepted(self); i++) {
        const SweptSolution *one = &self->swept[i];
        if (!is_sound(self, i) || isinf(one->findings.worst.key))
            continue;
        const double gain = check_table_gain(one->solution, &self->suite->tiers[TIER_LOOSE]);
        double errors[TIER_COUNT] = {[TIER_TIGHT] = findings_add_tier(
                                         NULL, one->solution, &self->suite->tiers[TIER_TIGHT], 0),
                                     [TIER_LOOSE] = one->findings.worst.key};
        if (needed_atol(exercise, errors[TIER_LOOSE], gain) > tiers[TIER_LOOSE].atol) {
            g_free(self->record->reason);
            self->record->reason = explain(self, i, gain);
        }
        for (int tier = 0; tier < TIER_COUNT; tier++) {
            tiers[tier].max_abs = fmax(tiers[tier].max_abs, errors[tier]);
            tiers[tier].atol = fmax(tiers[tier].atol, needed_atol(exercise, errors[tier], gain));
        }
    }
    for (int tier = 0; tier < TIER_COUNT; tier++)
        self->suite->tiers[tier].atol = tiers[tier].atol = threshold_round_up(tiers[tier].atol);
    if (self->record->reason)
        return true;
    const Submission *first = &self->class->submissions[0];
    const char *reason = verdict_reason(&first->verdict);
    return fail(error, ERROR_INPUT,
                "no solution in accept/ is sound, so there is no tolerance to give. %s: %s",
                first->source->name,
                reason ? reason : "On some input it faults, or gives NaN or infinity.");
}

/* Rebuilds the tests with each input that a sweep or search has singled out, and judges anew. */
static void add_findings(Derivation *self) {
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(float));
    for (size_t i = 0; i < self->class->count; i++) {
        const SweptSolution *one = &self->swept[i];
        const float worst = worst_input(one);
        if (one->findings.worst.found)
            g_array_append_val(found, worst);
        if (one->findings.faulted && !isnan(one->findings.fault_input))
            g_array_append_val(found, one->findings.fault_input);
    }
    suite_free(self->suite);
    self->suite = suite_new(self->class->exercise, found);
    for (int tier = 0; tier < TIER_COUNT; tier++)
        self->suite->tiers[tier].atol = self->record->tiers[tier].atol;
    class_check(self->class, self->suite);
}

static bool search_one(size_t index, void *data, GError **error) {
    Derivation *self = data;
    const Submission *submission = &self->class->submissions[accepted(self) + index];
    SweptSolution *one = &self->swept[accepted(self) + index];
    if (submission->verdict.reasons[CHECK_TABLE_BOUNDS])
        one->padded = solution_padded(one->solution);
    one->solution = one->padded ? one->padded : one->solution;
    add_suite(self->suite, one, 0);
    return !one->solution || add_samples(one, SEARCH_SAMPLES, error);
}

/* Samples find the worst input of most wrong solutions. One that then passes every check is swept
 * as the accepted ones were, but with its accesses checked. */
static bool search_rejected(Derivation *self, const SweepRequest *request, GError **error) {
    const Class *class = self->class;
    if (!parallel_for(class->count - accepted(self),
                      (Loop){search_one, self, class->progress, "searching"}, error))
        return false;
    add_findings(self);
    bool searched = false;
    for (size_t i = accepted(self); i < class->count; i++) {
        SweptSolution *one = &self->swept[i];
        if (!is_sound(self, i))
            continue;
        if (!findings_add_sweep(&one->findings, one->solution, *request, NULL, error))
            return false;
        searched = true;
    }
    if (searched)
        add_findings(self);
    return true;
}

static void record_solution(Derivation *self, size_t i) {
    const Submission *submission = &self->class->submissions[i];
    SweptSolution *one = &self->swept[i];
    SolutionRecord *record = grader_record_add(self->record);
    record->name = stem(submission->source);
    record->summary = source_summary(submission->source);
    record->valid = i < accepted(self);
    for (int tier = 0; tier < TIER_COUNT; tier++)
        record->tier_errors[tier] =
            findings_add_tier(NULL, one->solution, &self->suite->tiers[tier], 0);

    /* A wrong solution's result may depend on its place in the launch, so it is not run again. */
    const Witness *worst = &one->findings.worst;
    record->x = worst->found ? worst->x : self->record->range.lo;
    record->max_abs = worst->found ? worst->key : INFINITY;
    if (record->valid && is_sound(self, i))
        derivation_result(one->solution, worst_input(one), &record->max_abs);

    g_autoptr(GStrvBuilder) checks = g_strv_builder_new();
    for (Check check = 0; check < CHECK_COUNT; check++) {
        const int tier = check == CHECK_TIGHT ? TIER_TIGHT : TIER_LOOSE;
        const bool misses_tier = (check == CHECK_TIGHT || check == CHECK_LOOSE) &&
                                 record->tier_errors[tier] > self->record->tiers[tier].atol;
        if (submission->verdict.reasons[check] || misses_tier)
            g_strv_builder_add(checks, CHECK_NAMES[check]);
    }
    record->caught_by = g_strv_builder_end(checks);
    record->reason = g_strdup(verdict_reason(&submission->verdict));
}

static GraderRecord *record_new(const Device *device, const Exercise *exercise) {
    g_autofree char *folder = g_canonicalize_filename(exercise->name, NULL);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    GraderRecord *record = grader_record_new();
    *record = (GraderRecord){.exercise = g_path_get_basename(folder),
                             .kernel = g_strdup(exercise->kernel),
                             .table = g_strdup(exercise->table),
                             .table_size = exercise->table_size,
                             .n = exercise->n,
                             .threads = exercise->threads,
                             .unit = exercise->target.unit,
                             .range = exercise->range,
                             .table_error = exercise->table_error,
                             .backend = g_strdup(device->name),
                             .device = g_strdup(device->model),
                             .nvcc = g_strdup(device->nvcc->version),
                             .date = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ"),
                             .solutions = record->solutions};
    return record;
}

Derivation *derivation_run(const Exercise *exercise, const Device *device,
                           const SweepRequest *request, GError **error) {
    const size_t count = exercise->accept->len + exercise->reject->len;
    g_autoptr(Derivation) self = g_new(Derivation, 1);
    *self = (Derivation){class_new(exercise, device, count, request->progress),
                         g_new0(SweptSolution, count), suite_new(exercise, NULL),
                         record_new(device, exercise)};
    if (!compile_all(self, error))
        return NULL;
    class_check(self->class, self->suite); /* without tolerances: the structural checks */
    if (!sweep_accepted(self, request, error) || !set_tolerances(self, error) ||
        !search_rejected(self, request, error) || !class_confirm(self->class, error))
        return NULL;
    for (int tier = 0; tier < TIER_COUNT; tier++)
        self->record->tiers[tier].count = self->suite->tiers[tier].count;
    for (size_t i = 0; i < count; i++)
        record_solution(self, i);
    return g_steal_pointer(&self);
}

void derivation_free(Derivation *self) {
    for (size_t i = 0; i < self->class->count; i++)
        solution_free(self->swept[i].padded);
    class_free(self->class);
    g_free(self->swept);
    suite_free(self->suite);
    grader_record_free(self->record);
    g_free(self);
}
