#include "harness/results/results.h"

#include "harness/results/record_json.h"
#include "harness/support/files.h"

#include <mpfr.h>

static const char *const ENVIRONMENT_KEYS[] = {"gpu",  "driver", "cpu",       "nvcc",
                                               "arch", "mpfr",   "sinescope", "date"};
G_STATIC_ASSERT(G_N_ELEMENTS(ENVIRONMENT_KEYS) * sizeof(char *) == sizeof(Environment));

static Results *results_empty(void) {
    Results *results = g_new0(Results, 1);
    results->sweeps = g_ptr_array_new_with_free_func((GDestroyNotify)sweep_record_free);
    results->costs = g_ptr_array_new_with_free_func((GDestroyNotify)cost_record_free);
    return results;
}

Results *results_new(void) {
    Results *results = results_empty();
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    results->environment.date = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    results->environment.mpfr = g_strdup(mpfr_get_version());
    results->environment.sinescope = g_strdup(SINESCOPE_VERSION);
    return results;
}

void results_free(Results *results) {
    if (!results)
        return;
    for (size_t row = 0; row < G_N_ELEMENTS(ENVIRONMENT_KEYS); row++)
        g_free(results->environment.texts[row]);
    g_ptr_array_unref(results->sweeps);
    g_ptr_array_unref(results->costs);
    grader_record_free(results->grader);
    json_decref(results->settings);
    g_free(results);
}

json_t *environment_json(const Environment *environment) {
    json_t *json = json_object();
    for (size_t row = 0; row < G_N_ELEMENTS(ENVIRONMENT_KEYS); row++)
        json_object_set_new(json, ENVIRONMENT_KEYS[row],
                            json_text_or_null(environment->texts[row]));
    return json;
}

json_t *results_to_json(const Results *results) {
    json_t *shard = results->shard.count
                        ? json_pack("{si si sO}", "index", results->shard.index, "count",
                                    results->shard.count, "settings", results->settings)
                        : NULL;
    json_t *sweeps = json_array();
    FOR_EACH(const SweepRecord, record, results->sweeps)
        json_array_append_new(sweeps, record_to_json(record));
    json_t *costs = results->costs->len ? json_array() : NULL;
    FOR_EACH(const CostRecord, record, results->costs)
        json_array_append_new(costs, cost_to_json(record));
    return json_pack("{si so so* so so* so*}", "format", RESULTS_FORMAT, "environment",
                     environment_json(&results->environment), "shard", shard, "sweeps", sweeps,
                     "costs", costs, "grader",
                     results->grader ? grader_to_json(results->grader) : NULL);
}

static void read_environment(Field field, Environment *environment) {
    for (size_t row = 0; row < G_N_ELEMENTS(ENVIRONMENT_KEYS); row++)
        environment->texts[row] = field_copy(field_optional(field, ENVIRONMENT_KEYS[row]), NULL);
}

static void read_shard(Field field, Results *results) {
    results->shard = shard_from_json(field, SHARD_LIMIT);
    const Field settings = field_required(field, "settings");
    field_text(field_required(settings, "command"));
    results->settings = json_incref(settings.json);
}

static void read_records(Field root, Results *results) {
    const Field sweeps = field_required(root, "sweeps");
    for (size_t i = 0; i < field_length(sweeps, 0, SWEEP_LIMIT); i++)
        g_ptr_array_add(results->sweeps, record_from_json(field_item(sweeps, i)));
    const Field costs = field_optional(root, "costs");
    for (size_t i = 0; i < field_length(costs, 0, SWEEP_LIMIT); i++)
        g_ptr_array_add(results->costs, cost_from_json(field_item(costs, i)));
}

/* Jansson calls a cut within a number or a word such as "true" an invalid token. */
static bool ends_early(const json_error_t *syntax, const char *text, size_t size) {
    return json_error_code(syntax) == json_error_premature_end_of_input ||
           (json_error_code(syntax) == json_error_invalid_syntax &&
            (size_t)syntax->position == size && text[0] == '{' && text[size - 1] != '}');
}

Results *results_parse(const char *text, size_t size, const char *name, GError **error) {
    static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
    const size_t mark = strlen(BYTE_ORDER_MARK);
    const size_t skip = size >= mark && memcmp(text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    json_error_t syntax;
    g_autoptr(json_t) json = json_parse(text + skip, size - skip, &syntax);
    if (!json && ends_early(&syntax, text + skip, size - skip))
        return fail_null(error, ERROR_INPUT, "%s: the results file is %s", name,
                         size == skip ? "empty" : "truncated");
    if (!json)
        return fail_null(error, ERROR_INPUT,
                         "%s:%d: not a results file, which is JSON in UTF-8: %s", name, syntax.line,
                         syntax.text);

    if (json_is_object(json) &&
        json_number_value(json_object_get(json, "format")) <= RESULTS_FORMAT &&
        !json_object_get(json, "sweeps") && !json_object_get(json, "environment"))
        return fail_null(
            error, ERROR_INPUT,
            "%s: not a results file. Those come from sweep, measure, cost, check, hunt and merge",
            name);

    g_autoptr(GError) fault = NULL;
    g_autoptr(Results) results = results_empty();
    const Field root = {.json = json, .error = &fault};
    field_check_format(root, RESULTS_FORMAT);
    read_environment(field_required(root, "environment"), &results->environment);
    results->grader = grader_from_json(field_optional(root, "grader"));
    read_shard(field_optional(root, "shard"), results);
    read_records(root, results);
    if (fault)
        return fail_null(error, ERROR_INPUT, "%s: cannot be read as results: %s", name,
                         fault->message);
    return g_steal_pointer(&results);
}

Results *results_read(const char *path, GError **error) {
    g_autoptr(GBytes) text = file_read(path, error);
    return text ? results_parse(g_bytes_get_data(text, NULL), g_bytes_get_size(text), path, error)
                : NULL;
}

GPtrArray *results_read_all(char *const *paths, GError **error) {
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)results_free);
    for (; paths && *paths; paths++) {
        Results *results = results_read(*paths, error);
        if (!results)
            return NULL;
        g_ptr_array_add(all, results);
    }
    return g_steal_pointer(&all);
}
