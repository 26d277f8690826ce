#include "harness/jobs/grader/derivation.h"

#include "harness/jobs/grader/advice.h"
#include "harness/jobs/grader/threshold.h"
#include "harness/sweep/sweep.h"
#include "kernels/wrap/solution_error.h"

/* Samples for the first search, and for the memory checks that go with a sweep on the card. */
enum { SEARCH_SAMPLES = 1 << 19, MEMORY_SAMPLES = 1 << 22 };

float derivation_result(const Solution *solution, float angle, double *error) {
    float result;
    if (!solution_run(solution, &angle, &result, 1, NULL))
        result = NAN;
    *error =
        isfinite(result)
            ? fabs(exact_score(solution->exercise->target, float_bits(angle), float_bits(result))
                       .error)
            : INFINITY;
    return result;
}

static size_t accepted(const Derivation *self) {
    return self->class->exercise->accept->len;
}

static bool is_sound(const Derivation *self, size_t i) {
    return verdict_passes(&self->class->entrants[i].verdict) && !self->surveyed[i].faulted;
}

/* A solution that cannot run is a slip of the author's, in whichever folder it lies. Only a table
 * of the wrong shape can be meant. */
static bool compile_all(Derivation *self, GError **error) {
    const Exercise *exercise = self->class->exercise;
    Entrant *entrants = self->class->entrants;
    for (size_t i = 0; i < self->class->count; i++)
        entrants[i].source = i < accepted(self) ? exercise->accept->pdata[i]
                                                : exercise->reject->pdata[i - accepted(self)];
    if (!class_compile(self->class, error))
        return false;
    for (size_t i = 0; i < self->class->count; i++) {
        const Check check = verdict_first(&entrants[i].verdict);
        if (check < CHECK_CONSTANT_MEMORY)
            return fail(error, ERROR_INPUT, "%s: %s", entrants[i].source->name,
                        entrants[i].verdict.reasons[check]);
        self->surveyed[i] = (Surveyed){entrants[i].solution, .faulted = !entrants[i].solution};
    }
    return true;
}

/* Ranks a tier's results into `worst`, and gives their largest error; NaN after a fault. */
static double rank_tier(const Solution *solution, const Tier *tier, double rtol, uint64_t *worst) {
    g_autofree float *results = solution ? check_results(solution, tier, NULL) : NULL;
    if (!results)
        return NAN;
    if (worst)
        survey_rank(tier->angles, tier->sines, results, tier->count, rtol, worst);
    double largest = 0;
    for (size_t i = 0; i < tier->count; i++)
        largest = fmax(largest, solution_excess(results[i], tier->sines[i], 0));
    return largest;
}

static void rank_suite(const Suite *suite, Surveyed *one, double rtol) {
    for (int tier = 0; tier < TIER_COUNT; tier++)
        rank_tier(one->solution, &suite->tiers[tier], rtol, one->worst);
}

static void sample_on_cpu(const Exercise *exercise, uint64_t samples, Surveyed *solutions,
                          size_t count) {
    g_autoptr(Survey) survey =
        survey_new(exercise, &(SurveyRequest){.samples = samples, .seed = DEFAULT_SEED});
    survey_on_cpu(survey, solutions, count);
}

static bool sweep_accepted(Derivation *self, const Survey *survey, GError **error) {
    const Gpu *gpu = device_gpu(self->class->device);
    for (size_t i = 0; i < accepted(self); i++) {
        Surveyed *one = &self->surveyed[i];
        one->faulted = !is_sound(self, i);
        one->fault_input = NAN;
        rank_suite(self->suite, one, survey->request.rtol);
        if (gpu && !one->faulted && !one->solution->cubin &&
            !solution_assemble(one->solution, gpu, error))
            return false;
    }
    if (!gpu) {
        survey_on_cpu(survey, self->surveyed, accepted(self));
        return true;
    }
    g_autofree Surveyed *sampled = g_memdup2(self->surveyed, accepted(self) * sizeof *sampled);
    sample_on_cpu(survey->exercise, MEMORY_SAMPLES, sampled, accepted(self));
    for (size_t i = 0; i < accepted(self); i++)
        if (sampled[i].faulted)
            self->surveyed[i] = sampled[i];
    return survey_on_gpu(survey, gpu, self->surveyed, accepted(self), error);
}

static double ranked_error(const Surveyed *one) {
    return bits_float(one->worst[WORST_ABSOLUTE] >> 32);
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
    const Surveyed *one = &self->surveyed[worst];
    const float x = rank_input(one->worst[WORST_ABSOLUTE]);
    double error;
    derivation_result(one->solution, x, &error);
    g_autofree char *name = stem(self->class->entrants[worst].source);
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
        const Surveyed *one = &self->surveyed[i];
        if (!is_sound(self, i) || isinf(ranked_error(one)))
            continue;
        const double gain = check_table_gain(one->solution, &self->suite->tiers[TIER_LOOSE]);
        double errors[TIER_COUNT] = {
            [TIER_TIGHT] = rank_tier(one->solution, &self->suite->tiers[TIER_TIGHT], 0, NULL),
            [TIER_LOOSE] = ranked_error(one)};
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
    const Entrant *first = &self->class->entrants[0];
    const Check check = verdict_first(&first->verdict);
    return fail(error, ERROR_INPUT,
                "no solution in accept/ is sound, so there is no tolerance to give. %s: %s",
                first->source->name,
                check < CHECK_COUNT ? first->verdict.reasons[check]
                                    : "On some input it faults, or gives no number.");
}

/* Rebuilds the tests with each input that a sweep or search has singled out, and judges anew. */
static void add_findings(Derivation *self) {
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(float));
    for (size_t i = 0; i < self->class->count; i++) {
        const Surveyed *one = &self->surveyed[i];
        const float worst = rank_input(one->worst[WORST_ABSOLUTE]);
        if (one->worst[WORST_ABSOLUTE])
            g_array_append_val(found, worst);
        if (one->solution && one->faulted && !isnan(one->fault_input))
            g_array_append_val(found, one->fault_input);
    }
    suite_free(self->suite);
    self->suite = suite_new(self->class->exercise, found);
    for (int tier = 0; tier < TIER_COUNT; tier++)
        self->suite->tiers[tier].atol = self->record->tiers[tier].atol;
    class_check(self->class, self->suite);
}

/* Samples find the worst input of most wrong solutions. One that then passes every check is swept
 * as the accepted ones were, on the CPU, where stray reads show too. */
static void search_rejected(Derivation *self, const Survey *survey) {
    const Entrant *entrants = self->class->entrants;
    Surveyed *all = self->surveyed;
    const size_t count = self->class->count;
    size_t done = 0;
#pragma omp parallel for schedule(dynamic)
    for (size_t i = accepted(self); i < count; i++) {
        Solution *twin = entrants[i].verdict.reasons[CHECK_TABLE_BOUNDS]
                             ? solution_padded(entrants[i].solution)
                             : NULL;
        self->twins->pdata[i] = twin;
        all[i].solution = twin ? twin : all[i].solution;
        rank_suite(self->suite, &all[i], 0);
        class_step(self->class, "searching", &done, count - accepted(self));
    }
    sample_on_cpu(survey->exercise, SEARCH_SAMPLES, all + accepted(self), count - accepted(self));
    add_findings(self);

    g_autoptr(GArray) elusive = g_array_new(FALSE, FALSE, sizeof(Surveyed));
    for (size_t i = accepted(self); i < count; i++)
        if (verdict_passes(&entrants[i].verdict))
            g_array_append_val(elusive, all[i]);
    if (!elusive->len)
        return;
    survey_on_cpu(survey, (Surveyed *)elusive->data, elusive->len);
    for (size_t i = accepted(self), next = 0; i < count; i++)
        if (verdict_passes(&entrants[i].verdict))
            all[i] = g_array_index(elusive, Surveyed, next++);
    add_findings(self);
}

static void record_solution(Derivation *self, size_t i) {
    const Entrant *entrant = &self->class->entrants[i];
    Surveyed *one = &self->surveyed[i];
    SolutionRecord *record = grader_record_add(self->record);
    record->name = stem(entrant->source);
    record->summary = source_summary(entrant->source);
    record->valid = i < accepted(self);
    for (int tier = 0; tier < TIER_COUNT; tier++)
        record->tier_errors[tier] = rank_tier(one->solution, &self->suite->tiers[tier], 0, NULL);

    /* A wrong solution's result may depend on its place in the launch, so it is not run again. */
    const uint64_t rank = one->worst[WORST_ABSOLUTE];
    record->x = rank ? float_bits(rank_input(rank)) : self->record->range.lo;
    record->max_abs = rank ? ranked_error(one) : INFINITY;
    if (record->valid && is_sound(self, i))
        derivation_result(one->solution, rank_input(rank), &record->max_abs);

    g_autoptr(GStrvBuilder) checks = g_strv_builder_new();
    for (Check check = 0; check < CHECK_COUNT; check++) {
        const int tier = check == CHECK_TIGHT ? TIER_TIGHT : TIER_LOOSE;
        const bool strays_wrongly = (check == CHECK_TIGHT || check == CHECK_LOOSE) &&
                                    record->tier_errors[tier] > self->record->tiers[tier].atol;
        if (entrant->verdict.reasons[check] || strays_wrongly)
            g_strv_builder_add(checks, CHECK_NAMES[check]);
    }
    record->caught_by = g_strv_builder_end(checks);
    if (!verdict_passes(&entrant->verdict))
        record->reason = g_strdup(entrant->verdict.reasons[verdict_first(&entrant->verdict)]);
}

static GraderRecord *record_new(const Device *device, const Survey *survey) {
    const Exercise *exercise = survey->exercise;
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
                             .points = survey->points,
                             .exhaustive = survey->exhaustive,
                             .solutions = record->solutions};
    return record;
}

Derivation *derivation_run(const Exercise *exercise, const Device *device,
                           const SurveyRequest *request, GError **error) {
    const size_t count = exercise->accept->len + exercise->reject->len;
    g_autoptr(Survey) survey = survey_new(exercise, request);
    g_autoptr(Derivation) self = g_new(Derivation, 1);
    *self =
        (Derivation){class_new(exercise, device, count, request->progress), g_new0(Surveyed, count),
                     g_ptr_array_new_with_free_func((GDestroyNotify)solution_free),
                     suite_new(exercise, NULL), record_new(device, survey)};
    g_ptr_array_set_size(self->twins, (int)count);
    if (!compile_all(self, error))
        return NULL;
    class_check(self->class, self->suite); /* without tolerances: the structural checks */
    if (!sweep_accepted(self, survey, error) || !set_tolerances(self, error))
        return NULL;
    search_rejected(self, survey);
    if (!class_confirm(self->class, self->suite, error))
        return NULL;
    for (int tier = 0; tier < TIER_COUNT; tier++)
        self->record->tiers[tier].count = self->suite->tiers[tier].count;
    for (size_t i = 0; i < count; i++)
        record_solution(self, i);
    return g_steal_pointer(&self);
}

void derivation_free(Derivation *self) {
    if (!self)
        return;
    class_free(self->class);
    g_free(self->surveyed);
    g_ptr_array_unref(self->twins);
    suite_free(self->suite);
    grader_record_free(self->record);
    g_free(self);
}
