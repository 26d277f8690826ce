#include "harness/jobs/grader/exercise/store.h"

#include "harness/support/files.h"
#include "harness/support/numbers.h"
#include "harness/support/template.h"

enum { EXPORT_FORMAT = 1, VALUES_PER_LINE = 5 };

/* All but the first are made from kernels/exercises/templates/NAME.in. */
const char *const EXPORT_FILES[] = {"hidden_tests.json", "hidden_tests.h", "hidden_tests.md", NULL};

bool export_check_writable(const char *folder, GError **error) {
    if (!*folder)
        return fail(error, ERROR_INPUT, "the name of the output folder is empty");
    for (const char *const *name = EXPORT_FILES; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (!file_claim_output(path, error))
            return false;
    }
    return true;
}

/* The correctly rounded results for a tier's angles: each output's, one after the other. */
static GArray *expected_values(const Exercise *exercise, const Tier *tier) {
    GArray *expected = angles_new();
    FOR_EACH_OUTPUT(output, exercise)
        for (size_t i = 0; i < tier->count; i++)
            g_array_append_vals(expected, &(double){exercise_expected(output, tier->angles[i])}, 1);
    return expected;
}

/* So many digits read back exactly, in C89 and C++11 too. */
static char *c_values(const Exercise *exercise, const double *values, size_t count) {
    const bool wide = format_is_wide(exercise_format(exercise));
    GString *text = g_string_new("   ");
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "%s %.*e%s,", i && i % VALUES_PER_LINE == 0 ? "\n   " : "",
                               wide ? 16 : 8, values[i], wide ? "" : "f");
    return g_string_free(text, FALSE);
}

/* A file's name goes into a C comment and into Markdown, so it keeps only harmless characters. */
static char *escapers_list(const GraderRecord *record) {
    GString *list = g_string_new(NULL);
    FOR_EACH(const SolutionRecord, solution, record->solutions) {
        if (!grader_values_miss(record, solution))
            continue;
        g_autofree char *name = text_substitute(solution->name, "[^\\w .,+=%-]", "_");
        g_autofree char *checks = g_strjoinv(", ", solution->caught_by);
        g_string_append_printf(list, "%s- `%s`: %s%s", list->len ? "\n" : "", name,
                               *checks ? "needs " : "nothing catches it", checks);
    }
    return g_string_free(list->len ? list : g_string_append(list, "- none"), FALSE);
}

/* Takes the value. A tier's fields have its name in front. */
static void set(GPtrArray *fields, const char *tier, const char *name, char *value) {
    g_ptr_array_add(fields, g_strconcat(tier, *tier ? "_" : "", name, NULL));
    g_ptr_array_add(fields, value);
}

static void set_table(GPtrArray *fields, const Exercise *exercise) {
    GString *block = g_string_new(NULL);
    g_autofree char *values = c_values(exercise, exercise->entries, (size_t)exercise->table_size);
    if (exercise->table)
        template_fill(block, "kernels/exercises/templates/table.h.in", NULL,
                      (const char *const[]){"table", exercise->table, "real",
                                            exercise->target.type->cuda_name, "size",
                                            text_printf("%d", exercise->table_size).text, "values",
                                            values, NULL});
    set(fields, "", "table_block", g_string_free(block, FALSE));
    set(fields, "", "allowance",
        exercise->table
            ? g_strdup_printf(", and allow for a table that is off by %g", exercise->table_error)
            : g_strdup(""));
}

/* None needs escaping: the settings allow only plain C names, and escapers_list cleans its own. */
static GPtrArray *fields_new(const Exercise *exercise, const Suite *suite,
                             const GraderRecord *record) {
    const Format format = exercise_format(exercise);
    const bool both = exercise->next != NULL;
    GPtrArray *fields = g_ptr_array_new_with_free_func(g_free);
    set_table(fields, exercise);
    set(fields, "", "entry", g_strdup(exercise->entry));
    set(fields, "", "fn", g_strdup(exercise->fn));
    set(fields, "", "real", g_strdup(exercise->target.type->cuda_name));
    set(fields, "", "dtype", g_strdup_printf("float%d", format.width));
    set(fields, "", "outputs", g_strdup_printf("%d", 1 + both));
    set(fields, "", "keys", g_strdup(both ? "\"expected\", \"cosines\"" : "\"expected\""));
    set(fields, "", "gives",
        g_strdup(both ? "the sines and then the cosines, in one array" : "the results"));
    set(fields, "", "cosines", g_strdup(both ? "results.data() + tier.count + i, " : ""));
    set(fields, "", "n", g_strdup_printf("%d", exercise->n));
    set(fields, "", "threads", g_strdup_printf("%d", exercise->threads));
    set(fields, "", "unit", g_strdup(exercise->target.unit->title));
    set(fields, "", "lo", g_strdup(number_decimal(format, exercise->range.lo).text));
    set(fields, "", "hi", g_strdup(number_decimal(format, exercise->range.hi).text));
    set(fields, "", "coverage",
        g_strdup_printf(record->exhaustive ? "all %s floats of the range"
                                           : "only %s samples of the range",
                        number_count(record->points).text));
    set(fields, "", "escapers", escapers_list(record));
    for (int i = 0; i < TIER_COUNT; i++) {
        const Tier *tier = &suite->tiers[i];
        g_autoptr(GArray) expected = expected_values(exercise, tier);
        set(fields, TIER_NAMES[i], "atol", g_strdup_printf("%g", tier->atol));
        set(fields, TIER_NAMES[i], "count", g_strdup_printf("%zu", tier->count));
        set(fields, TIER_NAMES[i], "angles", c_values(exercise, tier->angles, tier->count));
        set(fields, TIER_NAMES[i], "expected",
            c_values(exercise, (double *)expected->data, expected->len));
    }
    g_ptr_array_add(fields, NULL);
    return fields;
}

static char *tests_json(const Exercise *exercise, const Suite *suite, const GraderRecord *record) {
    json_t *tiers = json_array();
    for (int i = 0; i < TIER_COUNT; i++) {
        const Tier *tier = &suite->tiers[i];
        g_autoptr(GArray) expected = expected_values(exercise, tier);
        const double *values = (double *)expected->data;
        json_array_append_new(
            tiers,
            json_pack("{ss sf si so so so*}", "name", TIER_NAMES[i], "atol", tier->atol, "rtol", 0,
                      "angles", values_json(exercise, tier->angles, tier->count), "expected",
                      values_json(exercise, values, tier->count), "cosines",
                      exercise->next ? values_json(exercise, values + tier->count, tier->count)
                                     : NULL));
    }
    json_t *escapers = json_array();
    FOR_EACH(const SolutionRecord, solution, record->solutions)
        if (grader_values_miss(record, solution))
            json_array_append_new(escapers, json_string(solution->name));
    g_autoptr(json_t) evidence = grader_to_json(record);
    g_autoptr(json_t) json = json_pack(
        "{si sO sO sO si so so so}", "format", EXPORT_FORMAT, "exercise",
        json_object_get(evidence, "exercise"), "sweep", json_object_get(evidence, "sweep"), "atol",
        json_object_get(evidence, "atol"), "rtol", 0, "values_cannot_catch", escapers, "table",
        values_json(exercise, exercise->entries, exercise->table_size), "tiers", tiers);
    return json_text(json);
}

bool export_write(const char *folder, const Exercise *exercise, const Suite *suite,
                  const GraderRecord *record, GError **error) {
    g_autoptr(GPtrArray) fields = fields_new(exercise, suite, record);
    g_autofree char *json = tests_json(exercise, suite, record);

    for (const char *const *name = EXPORT_FILES; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        g_autofree char *template = g_strconcat("kernels/exercises/templates/", *name, ".in", NULL);
        g_autoptr(GString) text = g_string_new(name == EXPORT_FILES ? json : NULL);
        if (name != EXPORT_FILES)
            template_fill(text, template, NULL, (const char *const *)fields->pdata);
        if (!file_write(path, text->str, -1, error))
            return false;
    }
    return true;
}
