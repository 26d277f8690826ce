#include "harness/results/grader_record.h"

enum { MOST_SOLUTIONS = 1024, MOST_CHECKS = 64 };

const char *const TIER_NAMES[TIER_COUNT + 1] = {[TIER_TIGHT] = "tight", [TIER_LOOSE] = "loose"};

static void solution_record_free(void *data) {
    SolutionRecord *solution = data;
    g_free(solution->name);
    g_free(solution->summary);
    g_strfreev(solution->caught_by);
    g_free(solution->reason);
    g_free(solution);
}

GraderRecord *grader_record_new(void) {
    GraderRecord *record = g_new0(GraderRecord, 1);
    record->solutions = g_ptr_array_new_with_free_func(solution_record_free);
    return record;
}

void grader_record_free(GraderRecord *record) {
    if (!record)
        return;
    char *texts[] = {record->exercise, record->kernel, record->table, record->backend,
                     record->device,   record->nvcc,   record->date,  record->reason};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_ptr_array_unref(record->solutions);
    g_free(record);
}

SolutionRecord *grader_record_add(GraderRecord *record) {
    SolutionRecord *solution = g_new0(SolutionRecord, 1);
    g_ptr_array_add(record->solutions, solution);
    return solution;
}

static bool values_catch(const GraderRecord *record, const SolutionRecord *solution) {
    for (int tier = 0; tier < TIER_COUNT; tier++)
        if (solution->tier_errors[tier] > record->tiers[tier].atol)
            return true;
    return false;
}

bool grader_values_miss(const GraderRecord *record, const SolutionRecord *solution) {
    return !solution->valid && !values_catch(record, solution);
}

int grader_misjudged(const GraderRecord *record, bool valid) {
    int count = 0;
    FOR_EACH(const SolutionRecord, solution, record->solutions)
        count += solution->valid == valid && valid == (*solution->caught_by != NULL);
    return count;
}

static json_t *hex(const GraderRecord *record, uint64_t bits) {
    return json_hex(record->type->format, bits);
}

static json_t *solution_json(const GraderRecord *record, const SolutionRecord *solution) {
    json_t *errors = json_object();
    for (int tier = 0; tier < TIER_COUNT; tier++) {
        const double error = solution->tier_errors[tier];
        json_object_set_new(errors, TIER_NAMES[tier],
                            isnan(error) ? json_null() : json_error(error));
    }
    return json_pack("{so so sb so so so so sb so}", "name", json_text_or_null(solution->name),
                     "summary", json_text_or_null(solution->summary), "valid", solution->valid,
                     "max_abs", json_error(solution->max_abs), "x", hex(record, solution->x),
                     "tier_errors", errors, "caught_by", json_texts(solution->caught_by),
                     "values_catch", values_catch(record, solution), "reason",
                     json_text_or_null(solution->reason));
}

json_t *grader_to_json(const GraderRecord *record) {
    json_t *exercise =
        json_pack("{so ss sb ss ss ss? si ss s{so so} sf si si}", "name",
                  json_text_or_null(record->exercise), "kernel", record->kernel, "solve",
                  record->solve, "fn", record->fn, "type", record->type->name, "table",
                  record->table, "table_size", record->table_size, "unit", record->unit->name,
                  "range", "lo", hex(record, record->range.lo), "hi", hex(record, record->range.hi),
                  "table_error", record->table_error, "n", record->n, "threads", record->threads);
    json_t *sweep =
        json_pack("{ss so ss ss sI sb}", "backend", record->backend, "device",
                  json_text_or_null(record->device), "nvcc", record->nvcc, "date", record->date,
                  "points", (json_int_t)record->points, "exhaustive", record->exhaustive);
    memory_check_put_json(sweep, record->memory);
    json_t *tiers = json_array();
    for (int i = 0; i < TIER_COUNT; i++) {
        const TierRecord *tier = &record->tiers[i];
        json_array_append_new(tiers, json_pack("{ss sf sf sI}", "name", TIER_NAMES[i], "atol",
                                               tier->atol, "max_abs", tier->max_abs, "count",
                                               (json_int_t)tier->count));
    }
    json_t *solutions = json_array();
    FOR_EACH(const SolutionRecord, solution, record->solutions)
        json_array_append_new(solutions, solution_json(record, solution));
    return json_pack("{si so so sf si so so so}", "format", GRADER_FORMAT, "exercise", exercise,
                     "sweep", sweep, "atol", record->tiers[TIER_LOOSE].atol, "rtol", 0, "reason",
                     json_text_or_null(record->reason), "tiers", tiers, "solutions", solutions);
}

static void read_solution(Field field, const Type *type, SolutionRecord *solution) {
    solution->name = field_copy(field_required(field, "name"), "");
    solution->summary = field_copy(field_optional(field, "summary"), NULL);
    solution->valid = field_flag(field_required(field, "valid"));
    solution->max_abs = field_error(field_required(field, "max_abs"));
    solution->x = field_finite_bits(field_required(field, "x"), type);
    solution->reason = field_copy(field_optional(field, "reason"), NULL);
    for (int tier = 0; tier < TIER_COUNT; tier++) {
        const Field error = field_optional(field_required(field, "tier_errors"), TIER_NAMES[tier]);
        solution->tier_errors[tier] = error.json ? field_error(error) : NAN;
    }
    solution->caught_by = field_texts(field_required(field, "caught_by"), MOST_CHECKS);
}

static void read_exercise(Field field, GraderRecord *record) {
    record->exercise = field_copy(field_required(field, "name"), "");
    record->kernel = field_copy(field_required(field, "kernel"), "");
    /* The first of each is what a file without the field means. */
    static const char *const FNS[] = {"sin", "cos", "sincos", NULL};
    record->fn = FNS[field_choice(field_optional(field, "fn"), FNS)];
    record->type =
        &TYPES[field_choice(field_optional(field, "type"), (const char *[]){"f32", "f64", NULL})
                   ? TYPE_F64
                   : TYPE_F32];
    record->solve = field_flag(field_optional(field, "solve"));
    record->table = field_copy(field_optional(field, "table"), NULL);
    record->table_size =
        (int)field_integer(field_required(field, "table_size"), record->table != NULL, INT32_MAX);
    record->n = (int)field_integer(field_required(field, "n"), 1, INT32_MAX);
    record->threads = (int)field_integer(field_required(field, "threads"), 1, INT32_MAX);
    record->table_error = field_amount(field_required(field, "table_error"));
    const char *units[UNIT_COUNT + 1] = {NULL};
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        units[unit] = UNITS[unit].name;
    record->unit = &UNITS[field_choice(field_required(field, "unit"), units)];
    const Field range = field_required(field, "range");
    record->range = (Range){field_finite_bits(field_required(range, "lo"), record->type),
                            field_finite_bits(field_required(range, "hi"), record->type)};
}

GraderRecord *grader_from_json(Field field) {
    if (!field.json)
        return NULL;
    GraderRecord *record = grader_record_new();
    field_check_format(field, GRADER_FORMAT);
    read_exercise(field_required(field, "exercise"), record);
    const Field sweep = field_required(field, "sweep");
    record->backend = field_copy(field_required(sweep, "backend"), "");
    record->device = field_copy(field_required(sweep, "device"), "");
    record->nvcc = field_copy(field_required(sweep, "nvcc"), "");
    record->date = field_copy(field_required(sweep, "date"), "");
    record->points = field_integer(field_required(sweep, "points"), 1, INT64_MAX);
    record->exhaustive = field_flag(field_required(sweep, "exhaustive"));
    record->memory = memory_check_from_json(sweep);
    record->reason = field_copy(field_required(field, "reason"), "");

    const Field tiers = field_required(field, "tiers");
    for (size_t i = 0; i < field_length(tiers, TIER_COUNT, TIER_COUNT); i++) {
        const Field tier = field_item(tiers, i);
        record->tiers[field_choice(field_required(tier, "name"), TIER_NAMES)] =
            (TierRecord){field_amount(field_required(tier, "atol")),
                         field_amount(field_required(tier, "max_abs")),
                         field_integer(field_required(tier, "count"), 1, INT32_MAX)};
    }
    for (int tier = 0; tier < TIER_COUNT; tier++)
        if (record->tiers[tier].atol == 0)
            field_fail(tiers, "has no %s tier with a tolerance above 0", TIER_NAMES[tier]);
    const Field solutions = field_required(field, "solutions");
    for (size_t i = 0; i < field_length(solutions, 1, MOST_SOLUTIONS); i++)
        read_solution(field_item(solutions, i), record->type, grader_record_add(record));
    return record;
}
