#include "harness/jobs/grader/gradebook.h"

#include "harness/support/numbers.h"
#include "harness/support/table.h"

#include <errno.h>
#include <unistd.h>

#define UNCONFIRMED " ran on the CPU alone: other code in it cannot be built for this GPU"

/* Submissions that are held in memory at once. */
enum { CLASS_SIZE = 128 };

bool gradebook_check_files(const char *const *files, GError **error) {
    for (; *files; files++) {
        if (access(*files, R_OK) != 0)
            return fail(error, ERROR_INPUT, "cannot read %s: %s", *files, g_strerror(errno));
        if (!g_file_test(*files, G_FILE_TEST_IS_REGULAR))
            return fail(error, ERROR_INPUT, "%s is not a regular file: name each submission's .cu",
                        *files);
    }
    return true;
}

static bool grade_class(Gradebook *book, const Suite *suite, Grade *grades, size_t count,
                        Progress progress, GError **error) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    g_autoptr(Class) class = class_new(book->exercise, book->device, count, progress);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GError) cause = NULL;
        g_ptr_array_add(sources, source_read(grades[i].file, SOURCE_LIMIT, &cause));
        class->submissions[i].source = sources->pdata[i];
        if (cause && cause->code == ERROR_MACHINE)
            return fail(error, ERROR_MACHINE, "%s", cause->message);
        if (cause)
            verdict_fail(&class->submissions[i].verdict, CHECK_COMPILE, NO_EVIDENCE, "%s.",
                         cause->message);
    }
    if (!class_compile(class, error))
        return false;
    class_check(class, suite);
    /* After a kernel's fault the card stays unusable until the process ends. */
    g_autoptr(GError) cause = NULL;
    if (!book->card_lost && !class_confirm(class, &cause)) {
        book->card_lost = true;
        g_ptr_array_add(
            book->caveats,
            g_strconcat(cause->message, ". Later submissions ran on the CPU alone", NULL));
    }

    for (size_t i = 0; i < count; i++) {
        grades[i].verdict = class->submissions[i].verdict;
        class->submissions[i].verdict = (Verdict){0};
        if (class->submissions[i].unconfirmed)
            g_ptr_array_add(book->caveats, g_strconcat(grades[i].file, UNCONFIRMED, NULL));
    }
    return true;
}

Gradebook *gradebook_new(const Exercise *exercise, const Suite *suite, const Device *device,
                         const char *const *files, Progress progress, GError **error) {
    const size_t count = g_strv_length((char **)files);
    g_autoptr(Gradebook) book = g_malloc0(sizeof *book + count * sizeof(Grade));
    *book = (Gradebook){exercise, device, g_ptr_array_new_with_free_func(g_free), false, count};
    for (size_t i = 0; i < count; i++)
        book->grades[i].file = files[i];
    for (size_t first = 0; first < count; first += CLASS_SIZE)
        if (!grade_class(book, suite, book->grades + first, MIN(count - first, CLASS_SIZE),
                         progress, error))
            return NULL;
    return g_steal_pointer(&book);
}

void gradebook_free(Gradebook *book) {
    for (size_t i = 0; i < book->count; i++)
        verdict_clear(&book->grades[i].verdict);
    g_ptr_array_unref(book->caveats);
    g_free(book);
}

size_t gradebook_passes(const Gradebook *book) {
    size_t passes = 0;
    for (size_t i = 0; i < book->count; i++)
        passes += !verdict_reason(&book->grades[i].verdict);
    return passes;
}

enum { EVIDENCE_FIELDS = 3 };
static const char *const EVIDENCE_NAMES[EVIDENCE_FIELDS] = {"x", "y", "expected"};

/* The field as text, which is empty if the grade has none. */
static Text evidence_text(const Gradebook *book, const Grade *grade, int field,
                          Text (*write)(Format format, uint64_t bits)) {
    const Check check = verdict_first(&grade->verdict);
    const Evidence *evidence = check < CHECK_COUNT ? &grade->verdict.evidence[check] : &NO_EVIDENCE;
    const uint64_t x = float_bits(evidence->x);
    const uint64_t values[EVIDENCE_FIELDS] = {x, float_bits(evidence->y),
                                              exact_rounded(book->exercise->target, x)};
    return (field == 1 ? evidence->has_y : evidence->has_x) ? write(BINARY32, values[field])
                                                            : (Text){""};
}

json_t *gradebook_json(const Gradebook *book) {
    json_t *submissions = json_array();
    for (const Grade *grade = book->grades; grade < book->grades + book->count; grade++) {
        const char *reason = verdict_reason(&grade->verdict);
        json_t *json =
            json_pack("{so ss so ss?}", "file", json_text_or_null(grade->file), "verdict",
                      reason ? "fail" : "pass", "reason", json_text_or_null(reason ? reason : ""),
                      "check", CHECK_NAMES[verdict_first(&grade->verdict)]);
        for (int field = 0; field < EVIDENCE_FIELDS; field++) {
            const Text text = evidence_text(book, grade, field, number_hex);
            json_object_set_new(json, EVIDENCE_NAMES[field],
                                json_text_or_null(*text.text ? text.text : NULL));
        }
        if (grade->verdict.caveat)
            json_object_set_new(json, "caveat", json_string(grade->verdict.caveat));
        json_array_append_new(submissions, json);
    }
    return json_pack("{so ss so}", "exercise", json_text_or_null(book->exercise->name), "backend",
                     book->device->name, "submissions", submissions);
}

char *gradebook_csv(const Gradebook *book) {
    g_autoptr(Table) table = table_headed("file\tverdict\tcheck\tx\ty\texpected\treason");
    for (const Grade *grade = book->grades; grade < book->grades + book->count; grade++) {
        const char *reason = verdict_reason(&grade->verdict);
        TableRow *row = table_add(table);
        row_add(row, (TableCell){.text = grade->file});
        row_add(row, (TableCell){.text = reason ? "fail" : "pass"});
        row_add(row, (TableCell){.text = CHECK_NAMES[verdict_first(&grade->verdict)]});
        for (int field = 0; field < EVIDENCE_FIELDS; field++) {
            const Text text = evidence_text(book, grade, field, number_decimal);
            row_add(row, (TableCell){.text = text.text, .number = !g_str_equal(text.text, "-inf")});
        }
        g_autofree char *words =
            g_strconcat(reason ? reason : "", " ", grade->verdict.caveat, NULL);
        row_add(row, (TableCell){.text = g_strstrip(words)});
    }
    return table_csv(table);
}
