#include "harness/jobs/grader/gradebook.h"

#define UNCONFIRMED " ran on the CPU alone: other code in it cannot be built for this GPU"

/* Submissions that are held in memory at once. */
enum { CLASS_SIZE = 32 };

static bool grade_class(Gradebook *book, const Suite *suite, Grade *grades, size_t count,
                        Progress progress, GError **error) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    g_autoptr(Class) class = class_new(book->exercise, book->device, false, count, progress);
    for (size_t i = 0; i < count; i++) {
        if (text_matches(grades[i].file, ARCHIVE_NAME)) {
            verdict_fail(&class->submissions[i].verdict, CHECK_UNSUPPORTED, NO_EVIDENCE,
                         "This " UNPACK_IT ".");
            continue;
        }
        g_autoptr(GError) cause = NULL;
        Source *source = source_read(grades[i].file, SOURCE_LIMIT, &cause);
        g_ptr_array_add(sources, source);
        class->submissions[i].source = source;
        if (cause && cause->code == ERROR_MACHINE)
            return fail(error, ERROR_MACHINE, "%s", cause->message);
        if (cause)
            verdict_fail(&class->submissions[i].verdict, CHECK_COMPILE, NO_EVIDENCE, "%s.",
                         cause->message);
    }
    if (!class_compile(class, error) || !class_check(class, suite, error))
        return false;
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
        grades[i].marking = marking_of(book->exercise, &grades[i].verdict);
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

size_t gradebook_count(const Gradebook *book, Outcome outcome) {
    size_t count = 0;
    for (size_t i = 0; i < book->count; i++)
        count += book->grades[i].marking.outcome == outcome;
    return count;
}

char *grade_notes(const Grade *grade) {
    GString *notes = g_string_new(NULL);
    if (verdict_skipped_host(&grade->verdict))
        g_string_printf(notes, "The host code was not run: %s.", grade->verdict.host);
    if (grade->verdict.caveat)
        g_string_append_printf(notes, "%sCaveat: %s", notes->len ? " " : "", grade->verdict.caveat);
    return g_string_free(notes, FALSE);
}
