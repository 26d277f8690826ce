#include "harness/jobs/grader/tolerance/derivation.h"

#include "harness/jobs/grader/tolerance/threshold.h"

/* Samples for the first search of a rejected solution. */
enum { SEARCH_SAMPLES = 1 << 19 };

/* An accepted solution that alone makes a tolerance this many times wider is pointed out. */
#define LOOSENING 1.5

/* A rejected solution with this line is left out if nothing catches it. */
#define MAY_BE_RIGHT "(?im)^// may be right\\b"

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
    Entrant *submissions = self->class->submissions;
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

/* A device that checks no accesses gets only what has first passed on samples. The worst input that
 * it finds goes into the tests, which are checked too. */
static bool sweep_one(Derivation *self, SweptSolution *one, const SweepRequest *request,
                      GError **error) {
    const Device *device = self->class->device;
    if (device == device->checker)
        return findings_add_sweep(&one->findings, one->solution, *request, self->record, error);
    if (!findings_try_memory(&one->findings, one->solution, *request, &self->record->memory, error))
        return false;
    if (one->findings.faulted)
        return true;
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

/* Beside the solution's own error, a test sees the table's, and the rounding of the expected value
 * to a float. */
static double needed_atol(const Exercise *exercise, double error, double gain) {
    return threshold_ceiling(error) + gain * exercise->table_error +
           ldexp(1, -exercise_format(exercise).precision - 1);
}

static char *stem(const Source *source) {
    const char *name = strrchr(source->name, '/') + 1;
    return g_strndup(name, strlen(name) - strlen(".cu"));
}

static char *explain(const Derivation *self, size_t worst, double gain) {
    const Exercise *exercise = self->class->exercise;
    const SweptSolution *one = &self->swept[worst];
    double error;
    finding_result(&one->findings.worst, one->solution, &error);
    g_autofree char *name = stem(self->class->submissions[worst].source);
    GString *text = g_string_new(exercise->atol ? "The exercise states this tolerance. " : "");
    g_string_append_printf(text, "The worst valid solution, %s, errs by %.6g at %s", name, error,
                           advice_angle(exercise, finding_angle(&one->findings.worst)).text);
    if (exercise->table)
        g_string_append_printf(
            text,
            ", and the table's own error may add %g. rtol is 0 because a table errs most "
            "where the %s crosses zero, and there a relative tolerance allows nothing",
            gain * exercise->table_error, advice_function(exercise));
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

/* The widest tolerance that any solution needs of a tier, and the widest that any other does. */
typedef struct {
    double widest, next;
    size_t solution;
} Need;

static void note_need(Need *need, double atol, size_t solution) {
    need->next = fmax(need->next, fmin(atol, need->widest));
    need->solution = atol > need->widest ? solution : need->solution;
    need->widest = fmax(atol, need->widest);
}

/* Only a table's tight angles are the same for every sound solution. A tolerance from one set of
 * polynomials at some angles would fail the next. */
static void set_tier(Derivation *self, int tier, const Need *needs) {
    const Exercise *exercise = self->class->exercise;
    const Need *need = &needs[exercise->table ? tier : TIER_LOOSE];
    const double atol = exercise->atol ? exercise->atol : threshold_round_up(need->widest);
    self->suite->tiers[tier].atol = self->record->tiers[tier].atol = atol;
    if (exercise->atol || need != &needs[tier] || !need->next ||
        need->widest < LOOSENING * need->next)
        return;
    g_autofree char *name = exercise_relative_name(self->class->submissions[need->solution].source);
    g_ptr_array_add(self->remarks,
                    g_strdup_printf("warning: %s alone loosens the %s tier, from %g to %g", name,
                                    TIER_NAMES[tier], threshold_round_up(need->next), atol));
}

/* The loose tier takes the whole sweep's tolerance, so that it holds for any input. */
static bool set_tolerances(Derivation *self, GError **error) {
    const Exercise *exercise = self->class->exercise;
    TierRecord *tiers = self->record->tiers;
    Need needs[TIER_COUNT] = {0};
    for (size_t i = 0; i < accepted(self); i++) {
        const SweptSolution *one = &self->swept[i];
        if (!is_sound(self, i) || isinf(one->findings.worst.witness.key))
            continue;
        const double gain = check_table_gain(one->solution, &self->suite->tiers[TIER_LOOSE]);
        double errors[TIER_COUNT] = {[TIER_TIGHT] = findings_add_tier(
                                         NULL, one->solution, &self->suite->tiers[TIER_TIGHT], 0),
                                     [TIER_LOOSE] = one->findings.worst.witness.key};
        if (needed_atol(exercise, errors[TIER_LOOSE], gain) > needs[TIER_LOOSE].widest) {
            g_free(self->record->reason);
            self->record->reason = explain(self, i, gain);
        }
        for (int tier = 0; tier < TIER_COUNT; tier++) {
            tiers[tier].max_abs = fmax(tiers[tier].max_abs, errors[tier]);
            note_need(&needs[tier], needed_atol(exercise, errors[tier], gain), i);
        }
    }
    for (int tier = 0; tier < TIER_COUNT; tier++)
        set_tier(self, tier, needs);
    if (self->record->reason)
        return true;
    const Entrant *first = &self->class->submissions[0];
    const char *reason = verdict_reason(&first->verdict);
    return fail(error, ERROR_INPUT,
                "no solution in accept/ is sound, so there is no tolerance to give. %s: %s",
                first->source->name,
                reason ? reason : "On some input it faults, or gives NaN or infinity.");
}

/* Rebuilds the tests with each input that a sweep or search has singled out, and judges anew. */
static bool add_findings(Derivation *self, GError **error) {
    g_autoptr(GArray) found = angles_new();
    for (size_t i = 0; i < self->class->count; i++) {
        const Findings *findings = &self->swept[i].findings;
        if (findings->worst.witness.found)
            g_array_append_vals(found, &(double){finding_angle(&findings->worst)}, 1);
        if (findings->faulted && !isnan(findings->fault_input))
            g_array_append_val(found, findings->fault_input);
    }
    suite_free(self->suite);
    self->suite = suite_new(self->class->exercise, found);
    for (int tier = 0; tier < TIER_COUNT; tier++)
        self->suite->tiers[tier].atol = self->record->tiers[tier].atol;
    return class_check(self->class, self->suite, error);
}

static bool search_one(size_t index, void *data, GError **error) {
    Derivation *self = data;
    const Entrant *submission = &self->class->submissions[accepted(self) + index];
    SweptSolution *one = &self->swept[accepted(self) + index];
    if (submission->verdict.reasons[CHECK_TABLE_BOUNDS])
        one->padded = solution_padded(one->solution);
    one->solution = one->padded ? one->padded : one->solution;
    add_suite(self->suite, one, 0);
    const SweepRequest request = {.samples = SEARCH_SAMPLES, .seed = DEFAULT_SEED};
    return !one->solution ||
           findings_add_sweep(&one->findings, one->solution, request, NULL, error);
}

/* Samples find the worst input of most wrong solutions. One that then passes every check is swept
 * as the accepted ones were, but with its accesses checked. */
static bool search_rejected(Derivation *self, const SweepRequest *request, GError **error) {
    const Class *class = self->class;
    if (!parallel_for(class->count - accepted(self),
                      (Loop){search_one, self, class->progress, "searching"}, error) ||
        !add_findings(self, error))
        return false;
    bool searched = false;
    for (size_t i = accepted(self); i < class->count; i++) {
        SweptSolution *one = &self->swept[i];
        if (!is_sound(self, i))
            continue;
        if (!findings_add_sweep(&one->findings, one->solution, *request, NULL, error))
            return false;
        searched = true;
    }
    return !searched || add_findings(self, error);
}

static void record_solution(Derivation *self, size_t i) {
    const Entrant *submission = &self->class->submissions[i];
    SweptSolution *one = &self->swept[i];
    if (i >= accepted(self) && is_sound(self, i) &&
        text_matches(submission->source->text, MAY_BE_RIGHT)) {
        g_autofree char *name = exercise_relative_name(submission->source);
        g_ptr_array_add(self->remarks,
                        g_strdup_printf("%s is left out: these settings make it right", name));
        return;
    }
    SolutionRecord *record = grader_record_add(self->record);
    one->record = record;
    record->name = stem(submission->source);
    record->summary = source_summary(submission->source);
    record->valid = i < accepted(self);
    for (int tier = 0; tier < TIER_COUNT; tier++)
        record->tier_errors[tier] =
            findings_add_tier(NULL, one->solution, &self->suite->tiers[tier], 0);

    /* A wrong solution's result may depend on its place in the launch, so it is not run again. */
    const Witness *worst = &one->findings.worst.witness;
    record->x = worst->found ? worst->x : self->record->range.lo;
    record->max_abs = worst->found ? worst->key : INFINITY;
    if (record->valid && is_sound(self, i))
        finding_result(&one->findings.worst, one->solution, &record->max_abs);

    g_autoptr(GStrvBuilder) checks = g_strv_builder_new();
    for (Check check = 0; check < CHECK_COUNT; check++) {
        const int tier = check == CHECK_TIGHT ? TIER_TIGHT : TIER_LOOSE;
        const bool misses_tier = (check == CHECK_TIGHT || check == CHECK_LOOSE) &&
                                 record->tier_errors[tier] > self->record->tiers[tier].atol;
        if (submission->verdict.reasons[check] || misses_tier)
            g_strv_builder_add(checks, CHECKS[check].name);
    }
    record->caught_by = g_strv_builder_end(checks);
    record->reason = g_strdup(verdict_reason(&submission->verdict));
}

static GraderRecord *record_new(const Device *device, const Exercise *exercise) {
    g_autofree char *folder = g_canonicalize_filename(exercise->name, NULL);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    GraderRecord *record = grader_record_new();
    *record = (GraderRecord){.exercise = g_path_get_basename(folder),
                             .kernel = g_strdup(exercise->entry),
                             .solve = exercise->solve,
                             .fn = exercise->fn,
                             .type = exercise->target.type,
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
    *self = (Derivation){class_new(exercise, device, true, count, request->progress),
                         g_new0(SweptSolution, count), suite_new(exercise, NULL),
                         record_new(device, exercise), g_ptr_array_new_with_free_func(g_free)};
    /* Without tolerances, these are the structural checks. */
    if (!compile_all(self, error) || !class_check(self->class, self->suite, error))
        return NULL;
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
    g_ptr_array_unref(self->remarks);
    g_free(self);
}
