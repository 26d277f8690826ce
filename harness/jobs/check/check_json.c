#include "harness/jobs/check/check_json.h"

#include "harness/results/record_json.h"
#include "harness/support/numbers.h"

/* By Dump.type_source. */
static const char *const TYPE_REASONS[][2] = {
    {"dtype", "as the array's dtype says"},
    {"bit patterns", "by the width of the bit patterns"},
    {"digits", "since float32 does not hold all the digits given; --type f32 would round them"},
    {"assumed", "which is assumed; --type changes that"},
};

static json_t *names_json(const GPtrArray *methods) {
    json_t *json = json_array();
    for (guint i = 0; methods && i < methods->len; i++)
        json_array_append_new(json, json_string(((const Method *)methods->pdata[i])->name));
    return json;
}

json_t *check_notes(const Check *check) {
    const Dump *dump = check->dump;
    const Assessment *assessment = check->assessment;
    json_t *notes = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(TYPE_REASONS); i++)
        if (g_str_equal(dump->type_source, TYPE_REASONS[i][0]))
            json_array_append_new(
                notes, json_sprintf("The type is %s, %s.", dump->type->title, TYPE_REASONS[i][1]));
    for (guint i = 0; i < dump->notes->len; i++)
        json_array_append_new(notes, json_string(dump->notes->pdata[i]));
    if (dump->scale)
        json_array_append_new(
            notes,
            json_sprintf("The outputs are divided by %.10g, and scored as float64.", dump->scale));
    const Parameter parameter = assessment->record->method->parameter;
    if (check->series.count > 1)
        json_array_append_new(notes, json_sprintf("Any diagnosis is of the worst column, %s = %d.",
                                                  parameter.name, parameter.value));
    if (dump->elided)
        json_array_append_new(notes, json_string("'...' stands for values that were not printed. "
                                                 "They are not scored, so no bound can pass."));
    for (int side = 0; side < COLUMN_COUNT; side++)
        if (assessment->rounded[side])
            json_array_append_new(
                notes, json_sprintf("%s of the %s are not %s values, and were rounded to it.",
                                    number_count(assessment->rounded[side]).text,
                                    side == COLUMN_X ? "inputs" : "outputs",
                                    dump_type(dump, side)->title));
    if (assessment->nonfinite_inputs)
        json_array_append_new(
            notes, json_sprintf("The input is NaN or infinite in %s of the %s rows. They have no "
                                "error to score; their output should be NaN, and in %s it is not.",
                                number_count(assessment->nonfinite_inputs).text,
                                number_count(dump->rows).text,
                                number_count(assessment->nonfinite_inputs_not_nan).text));
    return notes;
}

/* A report reads only the sweep, so its caveat and summary carry the diagnoses there. */
static void annotate(SweepRecord *record, const json_t *diagnoses) {
    for (size_t i = 0; i < json_array_size(diagnoses); i++) {
        const json_t *diagnosis = json_array_get(diagnoses, i);
        const char *text = json_string_value(json_object_get(diagnosis, "text"));
        if (g_str_equal(json_string_value(json_object_get(diagnosis, "kind")), "few_digits")) {
            record->caveat = g_strdup(text);
            continue;
        }
        g_autofree char *earlier = record->method->summary;
        record->method->summary = g_strjoin(" ", earlier, text, NULL);
    }
}

json_t *check_json(const Check *check, Results *results) {
    const Assessment *assessment = check->assessment;
    const Matches *matches = check->matches;
    annotate(assessment->record, check->diagnoses);
    for (size_t i = 0; i < check->series.count; i++)
        g_ptr_array_add(results->sweeps, (void *)check->series.records[i]);
    json_t *json = results_to_json(results);
    g_free(g_ptr_array_steal(results->sweeps, NULL));

    json_t *undecided = json_array();
    for (guint i = 0; i < assessment->undecided->len; i++) {
        const Limit *limit = &g_array_index(assessment->undecided, Limit, i);
        json_array_append_new(undecided, json_pack("{ss sf}", "kind", LIMIT_KIND_NAMES[limit->kind],
                                                   "value", limit->value));
    }
    json_object_set_new(json, "matches", names_json(matches ? matches->methods : NULL));
    json_object_set_new(
        json, "matching",
        matches
            ? json_pack("{sb si si so}", "tried", true, "candidates", (int)matches->candidates,
                        "compiled", (int)matches->compiled, "untried", names_json(matches->untried))
            : json_pack("{sb so}", "tried", false, "reason", json_text_or_null(check->unmatched)));
    json_object_set(json, "diagnoses", check->diagnoses);
    json_object_set_new(json, "dump",
                        json_pack("{sI sI sI ss so so}", "rows", (json_int_t)check->dump->rows,
                                  "nonfinite_inputs", (json_int_t)assessment->nonfinite_inputs,
                                  "nonfinite_inputs_not_nan",
                                  (json_int_t)assessment->nonfinite_inputs_not_nan, "type_source",
                                  check->dump->type_source, "undecided_limits", undecided, "notes",
                                  check_notes(check)));
    return json;
}
