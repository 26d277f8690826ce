#include "harness/cli/print_check.h"

#include "harness/cli/print_sweep.h"
#include "harness/support/numbers.h"

#include <stdio.h>

enum { LABEL_WIDTH = 11, TEXT_WIDTH = 88 };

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

static void print_matching(const Finding *finding) {
    const Matches *matches = finding->matches;
    g_autoptr(GString) text = g_string_new(NULL);
    if (!matches)
        g_string_printf(text, "Not tried: %s", finding->unmatched);
    else
        g_string_printf(text,
                        "Methods of this type and function that give these bits on all %s rows: %u "
                        "of the %u tried.",
                        number_count(finding->assessment->output->rows).text, matches->methods->len,
                        matches->compiled);
    for (guint i = 0; matches && i < matches->untried->len; i++)
        g_string_append_printf(text, "%s %s", i ? "," : " Could not be run here:",
                               ((const Method *)matches->untried->pdata[i])->name);
    print_paragraph("matching", text->str);
}

/* Too few digits change the meaning of every figure, so that diagnosis goes above them. A
 * comparison is of several outputs, and goes below them all. */
static const char *label_of(const json_t *diagnosis) {
    const char *kind = json_member_text(diagnosis, "kind");
    return g_str_equal(kind, "few_digits")   ? "caution"
           : g_str_equal(kind, "comparison") ? "compared"
                                             : "diagnosis";
}

/* Prints those with this label: of one output, or with NULL of all. Tells whether it did. */
static bool print_diagnoses(const Check *check, const char *output, const char *label) {
    bool any = false;
    for (size_t i = 0; i < json_array_size(check->diagnoses); i++) {
        const json_t *diagnosis = json_array_get(check->diagnoses, i);
        if (!g_str_equal(label_of(diagnosis), label) ||
            (output && !g_str_equal(json_member_text(diagnosis, "output"), output)))
            continue;
        print_paragraph(label, json_member_text(diagnosis, "text"));
        any = true;
    }
    return any;
}

void print_check(const Check *check, const Environment *environment, bool details) {
    g_autoptr(GPtrArray) records = g_ptr_array_new();
    FOR_EACH(const Assessment, assessment, check->assessments)
        g_ptr_array_add(records, assessment->record);
    g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH_VALUE(const Finding, finding, check->findings) {
        const char *name = finding->assessment->output->name;
        if (print_diagnoses(check, name, "caution"))
            putchar('\n');
        print_series(series_at(records, finding_index), environment, details);
        putchar('\n');
        g_autoptr(json_t) notes = finding_notes(finding);
        for (size_t i = 0; i < json_array_size(notes); i++) {
            const char *text = json_string_value(json_array_get(notes, i));
            if (g_hash_table_add(told, g_strdup(text)))
                print_paragraph("note", text);
        }
        print_matching(finding);
        print_diagnoses(check, name, "diagnosis");
        if (name)
            putchar('\n');
    }
    print_diagnoses(check, NULL, "compared");
}
