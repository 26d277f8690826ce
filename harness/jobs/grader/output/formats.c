/* Grades for other programs: JSON, CSV, JUnit's XML and Gradescope's results. */
#include "harness/jobs/grader/gradebook.h"
#include "harness/support/table.h"

#define FOR_EACH_GRADE(grade, book)                                                                \
    for (const Grade *(grade) = (book)->grades; (grade) < (book)->grades + (book)->count; (grade)++)
#define FOR_EACH_MARK(mark, grade)                                                                 \
    for (const Mark *(mark) = (grade)->marking.marks;                                              \
         (mark) < (grade)->marking.marks + (grade)->marking.count; (mark)++)

enum { EVIDENCE_FIELDS = 3 };
static const char *const EVIDENCE_NAMES[EVIDENCE_FIELDS] = {"x", "y", "expected"};

/* The field as text, which is empty if the grade has none. */
static Text evidence_text(const Gradebook *book, const Grade *grade, int field,
                          Text (*write)(Format format, uint64_t bits)) {
    const Check check = verdict_first(&grade->verdict);
    const Evidence *evidence = check < CHECK_COUNT ? &grade->verdict.evidence[check] : &NO_EVIDENCE;
    const double values[EVIDENCE_FIELDS] = {evidence->x, evidence->y, evidence->expected};
    return (field == 1 ? evidence->has_y : evidence->has_x)
               ? write(exercise_format(book->exercise),
                       exercise_bits(book->exercise, values[field]))
               : (Text){""};
}

static const char *reason_of(const Grade *grade) {
    const char *reason = verdict_reason(&grade->verdict);
    return reason ? reason : "";
}

static const char *host_of(const Grade *grade) {
    return grade->verdict.host ? grade->verdict.host : HOST_NONE;
}

/* The reason, and then the notes. */
static char *words_of(const Grade *grade) {
    g_autofree char *notes = grade_notes(grade);
    return g_strstrip(g_strconcat(reason_of(grade), " ", notes, NULL));
}

static json_t *grade_json(const Gradebook *book, const Grade *grade) {
    json_t *checks = json_array();
    FOR_EACH_MARK(mark, grade)
        json_array_append_new(checks,
                              json_pack("{ss sb so}", "name", CHECKS[mark->check].name, "passed",
                                        mark->passed, "reason", json_text_or_null(mark->reason)));
    json_t *json = json_pack("{so ss so ss?}", "file", json_text_or_null(grade->file), "verdict",
                             OUTCOME_NAMES[grade->marking.outcome], "reason",
                             json_text_or_null(reason_of(grade)), "check",
                             CHECKS[verdict_first(&grade->verdict)].name);
    for (int field = 0; field < EVIDENCE_FIELDS; field++) {
        const Text text = evidence_text(book, grade, field, number_hex);
        json_object_set_new(json, EVIDENCE_NAMES[field],
                            json_text_or_null(*text.text ? text.text : NULL));
    }
    const double score = grade->marking.score;
    json_object_update_new(json, json_pack("{so so so ss*}", "score",
                                           isnan(score) ? json_null() : json_real(score), "host",
                                           json_text_or_null(host_of(grade)), "checks", checks,
                                           "caveat", grade->verdict.caveat));
    return json;
}

json_t *gradebook_json(const Gradebook *book) {
    json_t *submissions = json_array();
    FOR_EACH_GRADE(grade, book)
        json_array_append_new(submissions, grade_json(book, grade));
    return json_pack("{so ss so}", "exercise", json_text_or_null(book->exercise->name), "backend",
                     book->device->name, "submissions", submissions);
}

char *gradebook_csv(const Gradebook *book) {
    g_autoptr(Table) table =
        table_headed("file\tverdict\tcheck\tx\ty\texpected\treason\tscore\thost");
    FOR_EACH_GRADE(grade, book) {
        TableRow *row = table_add(table);
        row_add(row, (TableCell){.text = grade->file});
        row_add(row, (TableCell){.text = OUTCOME_NAMES[grade->marking.outcome]});
        row_add(row, (TableCell){.text = CHECKS[verdict_first(&grade->verdict)].name});
        for (int field = 0; field < EVIDENCE_FIELDS; field++) {
            const Text text = evidence_text(book, grade, field, number_decimal);
            row_add(row, (TableCell){.text = text.text, .number = !g_str_equal(text.text, "-inf")});
        }
        g_autofree char *words = words_of(grade);
        row_add(row, (TableCell){.text = words});
        const Text score =
            isnan(grade->marking.score) ? (Text){""} : text_printf("%.4g", grade->marking.score);
        row_add(row, (TableCell){.text = score.text, .number = true});
        row_add(row, (TableCell){.text = host_of(grade)});
    }
    return table_csv(table);
}

/* XML 1.0 has no way to write most control characters. */
G_GNUC_PRINTF(2, 3) static void append_xml(GString *xml, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, values);
    va_end(values);
    g_autofree char *valid = g_utf8_make_valid(escaped, -1);
    g_autofree char *clean = text_substitute(valid, "&#x(1?[0-9a-f]);|[\\x{FFFE}\\x{FFFF}]", "?");
    g_string_append(xml, clean);
}

/* A suite for each submission, and a case for each check. One that is ungraded has an error. */
char *gradebook_junit(const Gradebook *book) {
    GString *xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    append_xml(xml, "<testsuites name=\"%s\">\n", book->exercise->name);
    FOR_EACH_GRADE(grade, book) {
        g_autoptr(GString) cases = g_string_new(NULL);
        const bool ungraded = grade->marking.outcome == OUTCOME_UNGRADED;
        size_t failures = 0;
        size_t skipped = 0;
        FOR_EACH_MARK(mark, grade) {
            const bool doubt = mark->check == CHECK_UNSUPPORTED;
            const bool skip = !mark->passed && !doubt && (mark->skipped || ungraded);
            append_xml(cases, "    <testcase classname=\"%s\" name=\"%s\" time=\"0\">", grade->file,
                       CHECKS[mark->check].name);
            if (skip)
                append_xml(cases, "<skipped message=\"%s\"/>", mark->reason);
            else if (!mark->passed)
                append_xml(cases, "<%s type=\"%s\" message=\"%s\">%s</%s>",
                           doubt ? "error" : "failure", CHECKS[mark->check].name, mark->reason,
                           mark->reason, doubt ? "error" : "failure");
            g_string_append(cases, "</testcase>\n");
            skipped += skip;
            failures += !mark->passed && !skip && !doubt;
        }
        g_autofree char *notes = grade_notes(grade);
        append_xml(xml,
                   "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%d\" "
                   "skipped=\"%zu\" time=\"0\">\n",
                   grade->file, grade->marking.count, failures,
                   grade->verdict.reasons[CHECK_UNSUPPORTED] != NULL, skipped);
        append_xml(xml, "    <properties><property name=\"score\" value=\"%s\"/></properties>\n",
                   ungraded ? "" : text_printf("%.4g", grade->marking.score).text);
        g_string_append(xml, cases->str);
        append_xml(xml, "    <system-out>%s</system-out>\n  </testsuite>\n", notes);
    }
    return g_string_free(g_string_append(xml, "</testsuites>\n"), FALSE);
}

/* An ungraded submission gets no score at all, where Gradescope would record a 0. */
char *gradebook_gradescope(const Gradebook *book, double points) {
    const Grade *grade = book->grades;
    g_autofree char *words = words_of(grade);
    g_autoptr(json_t) json =
        json_pack("{so ss ss}", "output", json_text_or_null(*words ? words : "Every check passes."),
                  "output_format", "text", "test_output_format", "text");
    if (grade->marking.outcome == OUTCOME_UNGRADED)
        return json_text(json);
    json_t *tests = json_array();
    FOR_EACH_MARK(mark, grade)
        json_array_append_new(
            tests,
            json_pack("{ss ss sf sf so}", "name", CHECKS[mark->check].name, "status",
                      mark->passed ? "passed" : "failed", "score",
                      mark->passed && grade->marking.score ? points * mark->share : 0, "max_score",
                      points * mark->share, "output", json_text_or_null(mark->reason)));
    json_object_update_new(
        json, json_pack("{sf so}", "score", points * grade->marking.score, "tests", tests));
    return json_text(json);
}
