#include "harness/jobs/grader/store.h"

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
        if (!file_check_writable(path, error))
            return false;
    }
    return true;
}

/* The correctly rounded sines of a tier's angles. */
static float *expected_values(const Exercise *exercise, const Tier *tier) {
    float *expected = g_new(float, tier->count);
    for (size_t i = 0; i < tier->count; i++)
        expected[i] = bits_float(exact_rounded(exercise->target, float_bits(tier->angles[i])));
    return expected;
}

static char *c_values(const float *values, size_t count) {
    GString *text = g_string_new("   ");
    for (size_t i = 0; i < count; i++) /* nine digits read back exactly, in C89 and C++11 too */
        g_string_append_printf(text, "%s %.8ef,", i && i % VALUES_PER_LINE == 0 ? "\n   " : "",
                               values[i]);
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

/* None needs escaping: the settings allow only plain C names, and escapers_list cleans its own. */
static GPtrArray *fields_new(const Exercise *exercise, const Suite *suite,
                             const GraderRecord *record) {
    GPtrArray *fields = g_ptr_array_new_with_free_func(g_free);
    set(fields, "", "kernel", g_strdup(exercise->kernel));
    set(fields, "", "table", g_strdup(exercise->table));
    set(fields, "", "table_size", g_strdup_printf("%d", exercise->table_size));
    set(fields, "", "table_values", c_values(exercise->entries, exercise->table_size));
    set(fields, "", "table_error", g_strdup_printf("%g", exercise->table_error));
    set(fields, "", "n", g_strdup_printf("%d", exercise->n));
    set(fields, "", "threads", g_strdup_printf("%d", exercise->threads));
    set(fields, "", "unit", g_strdup(exercise->target.unit->title));
    set(fields, "", "lo", g_strdup(number_decimal(BINARY32, exercise->range.lo).text));
    set(fields, "", "hi", g_strdup(number_decimal(BINARY32, exercise->range.hi).text));
    set(fields, "", "coverage",
        g_strdup_printf(record->exhaustive ? "all %s floats of the range"
                                           : "only %s samples of the range",
                        number_count(record->points).text));
    set(fields, "", "escapers", escapers_list(record));
    for (int i = 0; i < TIER_COUNT; i++) {
        const Tier *tier = &suite->tiers[i];
        g_autofree float *expected = expected_values(exercise, tier);
        set(fields, TIER_NAMES[i], "atol", g_strdup_printf("%g", tier->atol));
        set(fields, TIER_NAMES[i], "count", g_strdup_printf("%zu", tier->count));
        set(fields, TIER_NAMES[i], "angles", c_values(tier->angles, tier->count));
        set(fields, TIER_NAMES[i], "expected", c_values(expected, tier->count));
    }
    g_ptr_array_add(fields, NULL);
    return fields;
}

static char *tests_json(const Exercise *exercise, const Suite *suite, const GraderRecord *record) {
    json_t *tiers = json_array();
    for (int i = 0; i < TIER_COUNT; i++) {
        const Tier *tier = &suite->tiers[i];
        g_autofree float *expected = expected_values(exercise, tier);
        json_array_append_new(tiers, json_pack("{ss sf si so so}", "name", TIER_NAMES[i], "atol",
                                               tier->atol, "rtol", 0, "angles",
                                               floats_json(tier->angles, tier->count), "expected",
                                               floats_json(expected, tier->count)));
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
        floats_json(exercise->entries, exercise->table_size), "tiers", tiers);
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
