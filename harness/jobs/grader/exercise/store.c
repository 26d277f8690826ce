#include "harness/jobs/grader/exercise/store.h"

#include "harness/support/files.h"

enum { TESTS_LIMIT = 32 << 20, MOST_INPUTS = 1 << 20 };

/* Continues each text with a key, in every way that gives it this value: left out if that is the
 * default, as each line of `spellings`, and as it is typed. The first text gets the first way. */
static void spell(GPtrArray *texts, const Exercise *exercise, const char *key, bool is_default,
                  const char *spellings) {
    g_autofree char *typed = g_key_file_get_value(exercise->typed, key, "value", NULL);
    g_autofree char *all = g_strjoin("\n", spellings, typed, NULL);
    g_auto(GStrv) values = g_strsplit(all, "\n", -1);
    const guint count = texts->len;
    for (guint i = 0; i < count; i++)
        for (char **value = values; *value; value++)
            g_ptr_array_add(texts, g_strconcat(texts->pdata[i], " ", key, "=", *value, NULL));
    g_ptr_array_remove_range(texts, 0, is_default ? 0 : count);
}

/* Of what the settings mean, so that comments and spelling may change. Older tests have the
 * checksum of the settings as typed, so `stored` is kept if it is that of any spelling of these. */
static char *settings_checksum(const Exercise *exercise, const char *stored) {
    static const char *const USES[] = {"none", "library", "hardware", "library, hardware"};
    static const char *const SPANS[] = {[1] = "turn", [2] = "half", [4] = "quarter"};
    const char *const names[] = {"angles", exercise->next ? "sines" : "results", "cosines", "n"};
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < exercise->signature.count; i++)
        list_printf(list, "%s", names[exercise->signature.order[i]]);
    const double atol = exercise->atol;
    g_autofree char *digits =
        g_strdup_printf("%.14e\n%.15g\n%.*f", atol, atol, 14 - (int)log10(atol ? atol : 1), atol);
    g_autofree char *atols = text_substitute(digits, "^(.*?)\\.?0*(e.)0?|\\.?0*$", "\\1\\2");
    g_autofree char *typed = g_key_file_get_value(exercise->typed, "nvcc-flags", "value", NULL);
    g_autofree char *flags = text_substitute(or_empty(typed), "\\s+", " ");
    const unsigned rest = exercise->table ? (USES_LIBRARY | USES_HARDWARE) & ~exercise->require : 0;
    const Target target = exercise->target;
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(texts, g_strdup_printf("%s %s %d %s %08jx %08jx %016jx %d %d", exercise->entry,
                                           or_empty(exercise->table), exercise->table_size,
                                           target.unit->name, exercise->range.lo,
                                           exercise->range.hi, double_bits(exercise->table_error),
                                           exercise->n, exercise->threads));
    spell(texts, exercise, "fn", g_str_equal(exercise->fn, "sin"), exercise->fn);
    spell(texts, exercise, "type", target.type == &TYPES[TYPE_F32], target.type->name);
    spell(texts, exercise, "solve", !exercise->solve, exercise->solve ? exercise->entry : "");
    spell(texts, exercise, "parameters", text_matches(list->str, "^angles, [rs].*, n$"), list->str);
    spell(texts, exercise, "table-span", exercise->table_share == 1, SPANS[exercise->table_share]);
    spell(texts, exercise, "table-holds", exercise->table_holds == target.fn,
          exercise->table_holds->name);
    spell(texts, exercise, "atol", !atol, atol ? atols : "");
    spell(texts, exercise, "require", !exercise->require, USES[exercise->require]);
    spell(texts, exercise, "forbid", exercise->forbid == rest, USES[exercise->forbid]);
    spell(texts, exercise, "nvcc-flags", !*flags, flags);
    FOR_EACH(const char, text, texts) {
        g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
        if (g_strcmp0(checksum, stored) == 0)
            return g_steal_pointer(&checksum);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, texts->pdata[0], -1);
}

/* An object from each file that the tests depend on to its checksum. `stored` may be NULL. */
static json_t *checksums(const Exercise *exercise, const json_t *stored) {
    const char *before = json_string_value(json_object_get(stored, SETTINGS_FILE));
    g_autofree char *settings = settings_checksum(exercise, before);
    json_t *json = json_pack("{ss}", SETTINGS_FILE, settings);
    if (exercise->prelude) {
        g_autofree char *checksum = source_checksum(exercise->prelude);
        json_object_set_new(json, "the prelude", json_string(checksum));
    }
    FOR_EACH(const Source, source, exercise->sources) {
        g_autofree char *name = exercise_relative_name(source);
        g_autofree char *checksum = source_checksum(source);
        json_object_set_new(json, name, json_string(checksum));
    }
    return json;
}

/* The first difference, or NULL. */
static char *find_change(const Exercise *exercise, json_t *stored) {
    g_autoptr(json_t) current = checksums(exercise, stored);
    const char *name;
    json_t *checksum;
    json_object_foreach(current, name, checksum) {
        const json_t *before = json_object_get(stored, name);
        if (!json_equal(before, checksum))
            return g_strconcat(name, before ? " has changed" : " is new", NULL);
    }
    json_object_foreach(stored, name, checksum) {
        if (!json_object_get(current, name))
            return g_strconcat(name, " is gone", NULL);
    }
    return NULL;
}

json_t *values_json(const Exercise *exercise, const double *values, size_t count) {
    json_t *json = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(
            json, json_hex(exercise_format(exercise), exercise_bits(exercise, values[i])));
    return json;
}

bool store_check_writable(const Exercise *exercise, GError **error) {
    if (exercise->shipped)
        return fail(error, ERROR_INPUT,
                    "the exercise '%s' is built in, with its tests. To change it, make a copy with "
                    "--copy-exercise DIR and give --exercise DIR",
                    exercise->name);
    g_autofree char *path = g_build_filename(exercise->name, TESTS_FILE, NULL);
    return file_claim_output(path, error);
}

bool store_save(const Exercise *exercise, const Suite *suite, const GraderRecord *record,
                GError **error) {
    json_t *angles = json_object();
    for (int i = 0; i < TIER_COUNT; i++)
        json_object_set_new(angles, TIER_NAMES[i],
                            values_json(exercise, suite->tiers[i].angles, suite->tiers[i].count));
    g_autoptr(json_t) json =
        json_pack("{si so so so}", "format", TESTS_FORMAT, "checksums", checksums(exercise, NULL),
                  "tolerance", grader_to_json(record), "angles", angles);
    g_autofree char *text = json_text(json);
    g_autofree char *path = g_build_filename(exercise->name, TESTS_FILE, NULL);
    return file_write(path, text, -1, error);
}

static Tier read_tier(const Exercise *exercise, Field field, const TierRecord *stated) {
    GArray *angles = angles_new();
    const size_t count = field_length(field, 1, MOST_INPUTS);
    if (count != stated->count || count % exercise->n)
        field_fail(field, "has %zu angles, which is not what was saved", count);
    for (size_t i = 0; i < count && !*field.error; i++) {
        const Field item = field_item(field, i);
        const uint64_t bits = field_finite_bits(item, exercise->target.input);
        const double angle = exercise_value(exercise, bits);
        if (!range_contains(exercise_format(exercise), exercise->range, bits))
            field_fail(item, "is outside the exercise's range");
        g_array_append_val(angles, angle);
    }
    return tier_take(angles, stated->atol);
}

static Suite *parse_tests(const Exercise *exercise, const Source *file, GraderRecord **record,
                          GError **error) {
    json_error_t syntax;
    g_autoptr(json_t) json = json_parse(file->text, strlen(file->text), &syntax);
    if (!json)
        return fail_null(error, ERROR_INPUT, "%s:%d: the stored tests are damaged: %s", file->name,
                         syntax.line, syntax.text);
    g_autoptr(GError) fault = NULL;
    const Field root = {.json = json, .error = &fault};
    field_check_format(root, TESTS_FORMAT);
    json_t *stored = field_required(root, "checksums").json;
    g_autofree char *change = fault ? NULL : find_change(exercise, stored);
    if (change)
        return fail_null(error, ERROR_INPUT, "the tests in %s are stale: %s", file->name, change);

    g_autoptr(GraderRecord) evidence = grader_from_json(field_required(root, "tolerance"));
    g_autoptr(Suite) suite = g_new0(Suite, 1);
    for (int tier = 0; tier < TIER_COUNT && !fault; tier++)
        suite->tiers[tier] =
            read_tier(exercise, field_required(field_required(root, "angles"), TIER_NAMES[tier]),
                      &evidence->tiers[tier]);
    if (fault)
        return fail_null(error, ERROR_INPUT, "%s cannot be read as stored tests: %s", file->name,
                         fault->message);
    if (record)
        *record = g_steal_pointer(&evidence);
    return g_steal_pointer(&suite);
}

Suite *store_load(const Exercise *exercise, GraderRecord **record, GError **error) {
    g_autoptr(GError) cause = NULL;
    const bool stored = exercise_has_file(exercise, TESTS_FILE);
    g_autoptr(Source) file =
        stored ? exercise_file(exercise, TESTS_FILE, TESTS_LIMIT, error)
               : fail_null(&cause, ERROR_INPUT, "%s has no stored tests", exercise->name);
    if (stored && !file)
        return NULL;
    Suite *suite = file ? parse_tests(exercise, file, record, &cause) : NULL;
    g_autofree char *folder = g_shell_quote(exercise->name);
    return suite ? suite
                 : fail_null(error, ERROR_INPUT,
                             "%s. To make them, run: sinescope tolerance --exercise %s --save",
                             cause->message, folder);
}

GraderRecord *store_shipped_record(GError **error) {
    GraderRecord *record = NULL;
    g_autoptr(Exercise) exercise = exercise_open(NULL, error);
    if (exercise)
        suite_free(store_load(exercise, &record, error));
    return record;
}
