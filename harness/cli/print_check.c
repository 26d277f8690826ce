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

static void print_matching(const Check *check) {
    const Matches *matches = check->matches;
    g_autoptr(GString) text = g_string_new(NULL);
    if (!matches)
        g_string_printf(text, "Not tried: %s", check->unmatched);
    else
        g_string_printf(text,
                        "Methods of this type and function that give these bits on all %s rows: %u "
                        "of the %u tried.",
                        number_count(check->dump->rows).text, matches->methods->len,
                        matches->compiled);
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
    print_series(check->series, environment, details);
    putchar('\n');
    g_autoptr(json_t) notes = check_notes(check);
    for (size_t i = 0; i < json_array_size(notes); i++)
        print_paragraph("note", json_string_value(json_array_get(notes, i)));
    print_matching(check);
    print_diagnoses(check, false);
}
