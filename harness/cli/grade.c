#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/jobs/grader/exercise/store.h"
#include "harness/jobs/grader/gradebook.h"
#include "harness/support/files.h"

static const Option OPTION_CSV = {"csv", 0, "FILE", "write a grade book to FILE"};
static const Option OPTION_JUNIT = {"junit", 0, "FILE", "write JUnit XML to FILE"};
static const Option OPTION_GRADESCOPE = {
    "gradescope", 0, "FILE", "write Gradescope's results.json to FILE, for one submission"};
static const Option OPTION_POINTS = {"points", 0, "N",
                                     "what a full score is worth there (default 1)"};
static const Option OPTION_FLAGS = {"nvcc-flags", 0, "FLAGS",
                                    "more flags for compiling each submission"};

/* `-o *.cu` would put the grades in place of the first submission, which is then no operand. */
static bool check_outputs(const Arguments *arguments, GError **error) {
    const Option *const outputs[] = {&OPTION_OUTPUT, &OPTION_CSV, &OPTION_JUNIT,
                                     &OPTION_GRADESCOPE};
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
        const char *path = option_text(arguments, outputs[i]);
        if (path && (text_matches(path, "(?i)\\.(cuh?|cc?|cpp|cxx|h|hpp|ipynb)$") ||
                     text_matches(path, ARCHIVE_NAME)))
            return fail(error, ERROR_INPUT,
                        "--%s would write over %s, which looks like a submission", outputs[i]->name,
                        path);
    }
    return options_check_json_name(option_text(arguments, &OPTION_GRADESCOPE), error);
}

static GStrv list_files(const Arguments *arguments, GError **error) {
    const char *const *names = (const char *const *)arguments_operands(arguments);
    if (!*names)
        return fail_null(error, ERROR_INPUT,
                         "name at least one submission: sinescope grade FILE.cu...");
    g_autoptr(GPtrArray) skipped = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) list = submissions_list(names, false, skipped, error);
    g_auto(GStrv) files = list ? g_new0(char *, list->len + 1) : NULL;
    for (guint i = 0; list && i < list->len; i++)
        files[i] = g_strdup(((Submission *)list->pdata[i])->path);
    FOR_EACH(const char, path, skipped) {
        g_autofree char *name = printable(path);
        note("warning: %s is skipped, since it does not end in .cu. Name it to have it graded",
             name);
    }
    if (files && files[1] && option_given(arguments, &OPTION_GRADESCOPE))
        return fail_null(error, ERROR_INPUT, "--gradescope is for one submission, and there are %u",
                         g_strv_length(files));
    return g_steal_pointer(&files);
}

static void print_grades(const Gradebook *book) {
    progress_clear();
    for (const Grade *grade = book->grades; grade < book->grades + book->count; grade++) {
        g_autofree char *file = printable(grade->file);
        g_autofree char *notes = grade_notes(grade);
        g_autoptr(GString) failed = g_string_new(NULL);
        for (Check check = 0; check < CHECK_COUNT; check++)
            if (grade->verdict.reasons[check])
                list_printf(failed, "%s", CHECKS[check].name);
        if (grade->marking.outcome == OUTCOME_PASS)
            printf("pass  %s\n", file);
        else if (grade->marking.outcome == OUTCOME_UNGRADED)
            printf("UNGRADED  %s\n", file);
        else
            printf("FAIL  %s  (%s)  score %.2f\n", file, failed->str, grade->marking.score);
        if (failed->len)
            print_wrapped("      ", "%s", verdict_reason(&grade->verdict));
        if (*notes)
            print_wrapped("      ", "%s", notes);
    }
    const size_t ungraded = gradebook_count(book, OUTCOME_UNGRADED);
    if (book->count > 1)
        printf("\n%zu of %zu pass%s.\n", gradebook_count(book, OUTCOME_PASS), book->count,
               ungraded ? text_printf(", and %zu must be graded by hand", ungraded).text : "");
}

/* Takes the text. */
static bool write_if_asked(const Arguments *arguments, const Option *option, char *text,
                           GError **error) {
    g_autofree char *taken = text;
    const char *path = option_text(arguments, option);
    return !path || file_write(path, taken, -1, error);
}

static int run(const Arguments *arguments, GError **error) {
    double points = 1;
    g_auto(GStrv) files =
        check_outputs(arguments, error) && option_real(arguments, &OPTION_POINTS, &points, error)
            ? list_files(arguments, error)
            : NULL;
    g_autoptr(Exercise) exercise =
        files ? exercise_open(option_text(arguments, &OPTION_EXERCISE), error) : NULL;
    g_autoptr(GraderRecord) evidence = NULL;
    g_autoptr(Suite) suite = exercise ? store_load(exercise, &evidence, error) : NULL;
    g_autoptr(Device) device = suite ? options_device(arguments, true, error) : NULL;
    if (!device)
        return STATUS_FAILED;
    if (!evidence->exhaustive && !exercise->atol)
        note("these tests' tolerances come from samples, not from every float of the range");
    exercise_add_flags(exercise, option_text(arguments, &OPTION_FLAGS));

    g_autoptr(Gradebook) book =
        gradebook_new(exercise, suite, device, (const char *const *)files, progress_show, error);
    if (!book)
        return STATUS_FAILED;
    FOR_EACH(const char, caveat, book->caveats) {
        g_autofree char *line = printable(caveat);
        note("%s", line);
    }
    if (!option_given(arguments, &OPTION_JSON))
        print_grades(book);
    g_autoptr(json_t) json = gradebook_json(book);
    if (!options_emit(arguments, json, error) ||
        !write_if_asked(arguments, &OPTION_CSV, gradebook_csv(book), error) ||
        !write_if_asked(arguments, &OPTION_JUNIT, gradebook_junit(book), error) ||
        !write_if_asked(arguments, &OPTION_GRADESCOPE, gradebook_gradescope(book, points), error))
        return STATUS_FAILED;
    return gradebook_count(book, OUTCOME_PASS) == book->count ? STATUS_DONE : STATUS_FAILED;
}

const Command GRADE_COMMAND = {
    .name = "grade",
    .operands = "SUBMISSION.cu|FOLDER...",
    .summary = "run solutions against an exercise's hidden tests",
    .details =
        "Compiles each file, runs its host code confined, and runs its kernel against the stored\n"
        "tests with every memory access checked. Each gets a verdict, a reason and a score.\n"
        "Status 1 if any fails or cannot be graded.",
    .examples = "sinescope grade submission.cu\n"
                "sinescope grade --exercise my-exercise --csv grades.csv submissions\n"
                "sinescope grade --gradescope results.json --points 20 submission.cu\n",
    .options =
        OPTIONS(&OPTION_EXERCISE, &OPTION_FLAGS, &OPTION_BACKEND, &OPTION_NVCC, OUTPUT_OPTIONS,
                &OPTION_CSV, &OPTION_JUNIT, &OPTION_GRADESCOPE, &OPTION_POINTS),
    .run = run,
};
