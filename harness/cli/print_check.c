#include "harness/cli/print_check.h"

#include "harness/cli/print_sweep.h"
#include "harness/results/record_json.h"
#include "harness/support/numbers.h"

#include <stdio.h>

enum { LABEL_WIDTH = 11, TEXT_WIDTH = 88 };

/* By Dump.type_source. */
static const char *const TYPE_REASONS[][2] = {
    {"dtype", "as the array's dtype says"},
    {"bit patterns", "by the width of the bit patterns"},
    {"digits", "since binary32 does not hold all the digits given; --type f32 would round them"},
    {"assumed", "which is assumed; --type changes that"},
};

static json_t *names_json(const GPtrArray *methods) {
    json_t *json = json_array();
    for (guint i = 0; methods && i < methods->len; i++)
        json_array_append_new(json, json_string(((const Method *)methods->pdata[i])->name));
    return json;
}

/* Sentences on how the rows were read. */
static json_t *notes_json(const Check *check) {
    const Dump *dump = check->dump;
    const Assessment *assessment = check->assessment;
    json_t *notes = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(TYPE_REASONS); i++)
        if (g_str_equal(dump->type_source, TYPE_REASONS[i][0]))
            json_array_append_new(
                notes, json_sprintf("The type is %s, %s.", dump->type->title, TYPE_REASONS[i][1]));
    for (guint i = 0; i < dump->notes->len; i++)
        json_array_append_new(notes, json_string(dump->notes->pdata[i]));
    if (dump->elided)
        json_array_append_new(notes, json_string("'...' stands for values that were not printed. "
                                                 "They are not scored, so no bound can pass."));
    for (int side = 0; side < COLUMN_COUNT; side++)
        if (assessment->rounded[side])
            json_array_append_new(
                notes, json_sprintf("%s of the %s are no %s values, and were rounded to it.",
                                    number_count(assessment->rounded[side]).text,
                                    side == COLUMN_X ? "inputs" : "outputs", dump->type->title));
    if (assessment->nonfinite_inputs)
        json_array_append_new(
            notes, json_sprintf("The input is NaN or infinite in %s of the %s rows. They have no "
                                "error to score; their output should be NaN, and in %s it is not.",
                                number_count(assessment->nonfinite_inputs).text,
                                number_count(dump->rows).text,
                                number_count(assessment->nonfinite_inputs_not_nan).text));
    return notes;
}

void check_put_json(const Check *check, json_t *json) {
    const Assessment *assessment = check->assessment;
    const Matches *matches = check->matches;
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
                        "compiled", (int)(matches->candidates - matches->untried->len), "untried",
                        names_json(matches->untried))
            : json_pack("{sb so}", "tried", false, "reason", json_text_or_null(check->unmatched)));
    json_object_set(json, "diagnoses", check->diagnoses);
    json_object_set_new(json, "dump",
                        json_pack("{sI sI sI ss so so}", "rows", (json_int_t)check->dump->rows,
                                  "nonfinite_inputs", (json_int_t)assessment->nonfinite_inputs,
                                  "nonfinite_inputs_not_nan",
                                  (json_int_t)assessment->nonfinite_inputs_not_nan, "type_source",
                                  check->dump->type_source, "undecided_limits", undecided, "notes",
                                  notes_json(check)));
}

static void print_paragraph(const char *label, const char *text) {
    g_auto(GStrv) words = g_strsplit_set(text, " \n", -1);
    size_t used = 0;
    printf("%-*s", LABEL_WIDTH, label);
    for (char **word = words; *word; word++) {
        if (used && used + strlen(*word) >= TEXT_WIDTH) {
            printf("\n%*s", LABEL_WIDTH, "");
            used = 0;
        }
        printf("%s%s", used ? " " : "", *word);
        used += strlen(*word) + 1;
    }
    putchar('\n');
}

static void print_matching(const Check *check) {
    const Matches *matches = check->matches;
    g_autoptr(GString) text = g_string_new(NULL);
    if (!matches)
        g_string_printf(text, "Not tried: %s", check->unmatched);
    else
        g_string_printf(
            text,
            "Methods of this type and function that give these bits on all %s rows: %u of %u.",
            number_count(check->dump->rows).text, matches->methods->len, matches->candidates);
    for (guint i = 0; matches && i < matches->untried->len; i++)
        g_string_append_printf(text, "%s %s", i ? "," : " Could not be run here:",
                               ((const Method *)matches->untried->pdata[i])->name);
    print_paragraph("matching", text->str);
}

/* Too few digits change the meaning of every figure, so that diagnosis goes above them. */
static void print_diagnoses(const Check *check, bool caution) {
    for (size_t i = 0; i < json_array_size(check->diagnoses); i++) {
        const json_t *diagnosis = json_array_get(check->diagnoses, i);
        const char *kind = json_string_value(json_object_get(diagnosis, "kind"));
        if (g_str_equal(kind, "few_digits") != caution)
            continue;
        print_paragraph(caution ? "caution" : "diagnosis",
                        json_string_value(json_object_get(diagnosis, "text")));
        if (caution)
            putchar('\n');
    }
}

void print_check(const Check *check, const Environment *environment, bool details) {
    print_diagnoses(check, true);
    print_sweep(check->assessment->record, environment, details);
    putchar('\n');
    g_autoptr(json_t) notes = notes_json(check);
    for (size_t i = 0; i < json_array_size(notes); i++)
        print_paragraph("note", json_string_value(json_array_get(notes, i)));
    print_matching(check);
    print_diagnoses(check, false);
}
