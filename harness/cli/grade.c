#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/jobs/grader/gradebook.h"
#include "harness/jobs/grader/store.h"
#include "harness/support/files.h"

static const Option OPTION_CSV = {"csv", 0, "FILE", "write a grade book to FILE"};

/* `-o *.cu` would put the grades in place of the first submission, which is then no operand. */
static bool check_outputs(const Arguments *arguments, GError **error) {
    const Option *const outputs[] = {&OPTION_OUTPUT, &OPTION_CSV};
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
        const char *path = option_text(arguments, outputs[i]);
        if (!options_check_path(arguments, path, error))
            return false;
        if (path && text_matches(path, "(?i)\\.cu$"))
            return fail(error, ERROR_INPUT,
                        "--%s would write over %s, which looks like a submission", outputs[i]->name,
                        path);
    }
    return true;
}

static void print_grades(const Gradebook *book) {
    for (const Grade *grade = book->grades; grade < book->grades + book->count; grade++) {
        g_autofree char *file = printable(grade->file);
        const char *reason = verdict_reason(&grade->verdict);
        progress_clear();
        if (reason) {
            printf("FAIL  %s  (%s)\n", file, CHECK_NAMES[verdict_first(&grade->verdict)]);
            print_wrapped("      ", "%s", reason);
        } else {
            printf("pass  %s\n", file);
        }
        if (grade->verdict.caveat)
            print_wrapped("      ", "Caveat: %s", grade->verdict.caveat);
    }
    if (book->count > 1)
        printf("\n%zu of %zu pass.\n", gradebook_passes(book), book->count);
}

static int run(const Arguments *arguments, GError **error) {
    const char *const *files = (const char *const *)arguments_operands(arguments);
    if (!*files)
        return fail(error, ERROR_INPUT, "name at least one submission: sinescope grade FILE.cu...");
    if (!gradebook_check_files(files, error) || !check_outputs(arguments, error))
        return STATUS_FAILED;
    g_autoptr(GraderRecord) evidence = NULL;
    g_autoptr(Exercise) exercise = exercise_open(option_text(arguments, &OPTION_EXERCISE), error);
    g_autoptr(Suite) suite = exercise ? store_load(exercise, &evidence, error) : NULL;
    g_autoptr(Device) device = suite ? options_device(arguments, error) : NULL;
    if (!device)
        return STATUS_FAILED;
    if (!evidence->exhaustive)
        note("these tests' tolerances come from samples, not from every float of the range");

    g_autoptr(Gradebook) book = gradebook_new(exercise, suite, device, files, progress_show, error);
    if (!book)
        return STATUS_FAILED;
    FOR_EACH(const char, caveat, book->caveats) {
        g_autofree char *line = printable(caveat);
        note("%s", line);
    }
    if (!option_given(arguments, &OPTION_JSON))
        print_grades(book);
    g_autoptr(json_t) json = gradebook_json(book);
    g_autofree char *csv = gradebook_csv(book);
    const char *path = option_text(arguments, &OPTION_CSV);
    if (!options_emit(arguments, json, error) || (path && !file_write(path, csv, -1, error)))
        return STATUS_FAILED;
    return gradebook_passes(book) == book->count ? STATUS_DONE : STATUS_FAILED;
}

const Command GRADE_COMMAND = {
    .name = "grade",
    .operands = "SUBMISSION.cu...",
    .summary = "run solutions against an exercise's hidden tests",
    .details = "Compiles each file, fills its table, and runs its kernel against the stored tests "
               "with\nevery memory access checked. Host code is neither run nor graded. Status 1 "
               "if any fails.\nnvcc can read any file that you can: grade strangers' code in a "
               "container.",
    .examples = "sinescope grade submission.cu\n"
                "sinescope grade --exercise my-exercise --csv grades.csv submissions/*.cu\n",
    .options =
        OPTIONS(&OPTION_EXERCISE, &OPTION_BACKEND, &OPTION_NVCC, OUTPUT_OPTIONS, &OPTION_CSV),
    .run = run,
};
