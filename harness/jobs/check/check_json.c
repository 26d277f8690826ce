#include "harness/jobs/check/check_json.h"

#include "harness/results/record_json.h"
#include "harness/support/numbers.h"

/* By Output.type_source. */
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

json_t *finding_notes(const Finding *finding) {
    const Assessment *assessment = finding->assessment;
    const Dump *dump = assessment->dump;
    const Output *output = assessment->output;
    json_t *notes = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(TYPE_REASONS); i++)
        if (g_str_equal(output->type_source, TYPE_REASONS[i][0]))
            json_array_append_new(notes,
                                  json_sprintf("The type is %s, %s.",
                                               assessment->target.type->title, TYPE_REASONS[i][1]));
    FOR_EACH(const char, note, dump->notes)
        json_array_append_new(notes, json_text_or_null(note));
    for (int side = 0; side < COLUMN_COUNT; side++)
        if (assessment->rounded[side])
            json_array_append_new(
                notes, json_sprintf("%s of the %s are not %s values, and were rounded to it.",
                                    number_count(assessment->rounded[side]).text,
                                    side == COLUMN_X ? "inputs" : "outputs",
                                    output->columns[side].type->title));
    if (assessment->nonfinite_inputs)
        json_array_append_new(
            notes, json_sprintf("The input is NaN or infinite in %s of the %s rows. They have no "
                                "error to score; their output should be NaN, and in %s it is not.",
                                number_count(assessment->nonfinite_inputs).text,
                                number_count(output->rows).text,
                                number_count(assessment->nonfinite_inputs_not_nan).text));
    return notes;
}

const Assessment *check_lead(const GPtrArray *assessments) {
    const Assessment *worst = assessments->pdata[0];
    FOR_EACH(const Assessment, one, assessments) {
        if (sweep_record_undecided(one->record))
            return one;
        worst = one->record->max_abs > worst->record->max_abs ? one : worst;
    }
    return worst;
}

/* A report reads only the sweep, so its caveat and summary carry the diagnoses there. */
static void annotate(const Assessment *assessment, const json_t *diagnoses) {
    SweepRecord *record = assessment->record;
    for (size_t i = 0; i < json_array_size(diagnoses); i++) {
        const json_t *diagnosis = json_array_get(diagnoses, i);
        if (g_strcmp0(json_member_text(diagnosis, "output"), assessment->output->name) != 0)
            continue;
        const bool caution = g_str_equal(json_member_text(diagnosis, "kind"), "few_digits");
        char **text = caution ? &record->caveat : &record->method->summary;
        g_autofree char *earlier = *text;
        *text = g_strchug(
            g_strjoin(" ", earlier ? earlier : "", json_member_text(diagnosis, "text"), NULL));
    }
}

static json_t *finding_json(const Finding *finding) {
    const Assessment *assessment = finding->assessment;
    const Matches *matches = finding->matches;
    json_t *undecided = json_array();
    FOR_EACH_VALUE(const Limit, limit, assessment->record->limits)
        if (limit->dissent)
            json_array_append_new(
                undecided,
                json_pack("{ss sf}", "kind", LIMIT_KIND_NAMES[limit->kind], "value", limit->value));
    json_t *matching =
        matches
            ? json_pack("{sb si si so}", "tried", true, "candidates", (int)matches->candidates,
                        "compiled", (int)matches->compiled, "untried", names_json(matches->untried))
            : json_pack("{sb so}", "tried", false, "reason", json_text_or_null(finding->unmatched));
    return json_pack("{so so s{so so so ss so so}}", "matches",
                     names_json(matches ? matches->methods : NULL), "matching", matching, "dump",
                     "rows", json_count(assessment->output->rows), "nonfinite_inputs",
                     json_count(assessment->nonfinite_inputs), "nonfinite_inputs_not_nan",
                     json_count(assessment->nonfinite_inputs_not_nan), "type_source",
                     assessment->output->type_source, "undecided_limits", undecided, "notes",
                     finding_notes(finding));
}

json_t *check_json(const Check *check, Results *results) {
    FOR_EACH(const Assessment, assessment, check->assessments) {
        Method *label = assessment->record->method;
        g_clear_pointer(&label->expression, g_free);
        g_free(label->family);
        label->family = g_strdup("dump");
        label->summary = g_strdup("The outputs of another program.");
        g_ptr_array_add(results->sweeps, assessment->record);
    }
    FOR_EACH_VALUE(const Finding, finding, check->findings)
        annotate(finding->assessment, check->diagnoses);
    json_t *json = results_to_json(results);
    g_free(g_ptr_array_steal(results->sweeps, NULL));

    g_autoptr(json_t) outputs = json_object();
    FOR_EACH_VALUE(const Finding, finding, check->findings) {
        g_autoptr(json_t) own = finding_json(finding);
        if (finding->assessment == check_lead(check->assessments))
            json_object_update(json, own);
        if (finding->assessment->output->name)
            json_object_set(outputs, finding->assessment->output->name, own);
    }
    json_object_set(json, "diagnoses", check->diagnoses);
    if (json_object_size(outputs))
        json_object_set(json, "outputs", outputs);
    return json;
}
