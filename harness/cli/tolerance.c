#include "harness/cli/options.h"
#include "harness/cli/print_sweep.h"
#include "harness/cli/print_tolerance.h"
#include "harness/cli/progress.h"
#include "harness/jobs/grader/exercise/store.h"
#include "harness/jobs/grader/output/export.h"
#include "harness/jobs/grader/tolerance/threshold.h"
#include "harness/jobs/prove/prove.h"
#include "harness/results/recorded.h"
#include "harness/support/files.h"

static const Option OPTION_COPY = {"copy-exercise", 0, "DIR",
                                   "copy a shipped exercise to DIR, to make one of your own"};
static const Option OPTION_SAVE = {"save", 0, NULL,
                                   "store the tests in the exercise's folder, for grade"};
static const Option OPTION_EXPORT = {
    "output", 'o', "PATH", "export tests and the students' kit here; with a METHOD, JSON"};
static const Option OPTION_ATOL = {"atol", 0, "A", "audit this absolute tolerance"};
static const Option OPTION_RTOL = {"rtol", 0, "R", "audit this relative tolerance"};

#define DERIVATION_OPTIONS &OPTION_SAVE, &OPTION_EXPORT, &OPTION_ATOL, &OPTION_RTOL

static bool audited(const Arguments *arguments) {
    return option_given(arguments, &OPTION_ATOL) || option_given(arguments, &OPTION_RTOL);
}

/* Reads the sweep's options, and the tolerance to audit: its rtol goes into the request. */
static bool read_request(const Arguments *arguments, const Type *type, SweepRequest *request,
                         double *atol, GError **error) {
    *atol = 0;
    return options_request(arguments, type, request, error) &&
           option_real(arguments, &OPTION_ATOL, atol, error) &&
           option_real(arguments, &OPTION_RTOL, &request->rtol, error);
}

/* A sweep for each method, with a proof if there is only one and it takes float64. */
static bool sweep_or_prove(Program *program, const GPtrArray *methods, const SweepRequest *request,
                           GPtrArray *records, GError **error) {
    if (methods->len > 1 || program->method->target.input != &TYPES[TYPE_F64])
        return sweep_series(program, methods, request, records, error);
    SweepRecord *record = prove_run(program, request, 0, error);
    if (record)
        g_ptr_array_add(records, record);
    return record != NULL;
}

static int run_method(const Arguments *arguments, GError **error) {
    if (!option_refuse(arguments, OPTIONS(&OPTION_EXERCISE, &OPTION_COPY, &OPTION_SAVE),
                       "is for an exercise, and cannot go with a METHOD", error))
        return STATUS_FAILED;
    const char *operand = *arguments_operands(arguments);
    SweepRequest request;
    double atol;
    g_autoptr(Method) chosen = options_method(arguments, NULL, error);
    g_autoptr(GPtrArray) methods = chosen ? options_series(arguments, chosen, error) : NULL;
    const Method *method = methods ? methods->pdata[0] : NULL;
    if (!chosen && operand && g_file_test(operand, G_FILE_TEST_IS_DIR))
        g_prefix_error(error, "an exercise's folder goes after --exercise; ");
    const char *path = option_text(arguments, &OPTION_EXPORT);
    if (!method || !read_request(arguments, method->target.input, &request, &atol, error) ||
        !options_claim_output(path, error) || !options_check_json_name(path, error))
        return STATUS_FAILED;
    g_autoptr(Results) recorded = recorded_results(error);
    if (!recorded)
        return STATUS_FAILED;
    g_autoptr(GArray) worst = results_notable_inputs(recorded, method->target);
    request.inputs = worst;
    progress_show("compiling", 0);
    g_autoptr(Device) device = options_device(arguments, method_is_cuda(method), error);
    g_autoptr(Program) program = device ? options_load(device, method, error) : NULL;
    g_autoptr(GPtrArray) records =
        g_ptr_array_new_with_free_func((GDestroyNotify)sweep_record_free);
    if (!program || !sweep_or_prove(program, methods, &request, records, error))
        return STATUS_FAILED;

    const SweepSeries series = series_at(records, 0);
    const Thresholds found = thresholds_of(series);
    const Thresholds *thresholds = series_total(series).nonfinite ? NULL : &found;
    g_autoptr(json_t) json = thresholds_json(series, thresholds);
    memory_check_put_json(json, series_memory(series));
    const MethodAudit audit = method_audit(series, atol);
    if (audited(arguments))
        json_object_set_new(json, "audit", method_audit_json(&audit));
    g_autofree char *text = json_text(json);
    progress_clear();
    if (option_given(arguments, &OPTION_JSON)) {
        fputs(text, stdout);
    } else {
        print_thresholds(series, thresholds);
        if (audited(arguments))
            print_method_audit(&audit);
    }
    const bool holds = !print_faults(records) && thresholds && (!audited(arguments) || audit.holds);
    return (!path || file_write(path, text, -1, error)) && holds ? STATUS_DONE : STATUS_FAILED;
}

static int run_copy(const Arguments *arguments, const Exercise *exercise, GError **error) {
    const char *folder = option_text(arguments, &OPTION_COPY);
    if (!option_refuse(arguments, OPTIONS(DERIVATION_OPTIONS, &OPTION_JSON),
                       "cannot go with --copy-exercise, which only copies", error) ||
        !exercise_copy(exercise, folder, error))
        return STATUS_FAILED;
    g_autofree char *quoted = g_shell_quote(folder);
    note("copied. Edit " SETTINGS_FILE ", accept/ and reject/, then run: sinescope tolerance "
         "--exercise %s --save",
         quoted);
    return STATUS_DONE;
}

/* Tests that fail an accepted solution must not reach students. */
static bool write_tests(const Arguments *arguments, const Derivation *derivation, GError **error) {
    const Exercise *exercise = derivation->exercise;
    const char *folder = option_text(arguments, &OPTION_EXPORT);
    const bool save = option_given(arguments, &OPTION_SAVE);
    if ((save || folder) && grader_misjudged(derivation->record, true)) {
        note("no tests were written, since an accepted solution fails them");
        return true;
    }
    if (save) {
        if (!store_save(exercise, derivation->suite, derivation->record, error))
            return false;
        note("saved the tests as " TESTS_FILE " in %s", exercise->name);
    }
    if (folder) {
        if (!export_write(folder, exercise, derivation->suite, derivation->record, error))
            return false;
        g_autofree char *files = g_strjoinv(", ", (char **)EXPORT_FILES);
        note("exported %s to %s", files, folder);
    }
    return true;
}

static int run_exercise(const Arguments *arguments, const Exercise *exercise, GError **error) {
    const char *folder = option_text(arguments, &OPTION_EXPORT);
    SweepRequest sweep;
    double atol;
    if (!read_request(arguments, exercise->target.input, &sweep, &atol, error) ||
        (option_given(arguments, &OPTION_SAVE) && !store_check_writable(exercise, error)) ||
        (folder && !export_check_writable(folder, error)))
        return STATUS_FAILED;
    FOR_EACH(const char, skipped, exercise->skipped) {
        g_autofree char *name = printable(skipped);
        note("warning: %s is skipped: a solution is a file that ends in .cu", name);
    }
    progress_show("compiling", 0);
    g_autoptr(Device) device = options_device(arguments, true, error);
    g_autoptr(Derivation) derivation =
        device ? derivation_run(exercise, device, &sweep, error) : NULL;
    if (!derivation)
        return STATUS_FAILED;

    progress_clear();
    FOR_EACH(const char, remark, derivation->remarks) {
        g_autofree char *line = printable(remark);
        note("%s", line);
    }
    g_autoptr(Audit) audit = audited(arguments) ? audit_new(derivation, atol, sweep.rtol) : NULL;
    if (option_given(arguments, &OPTION_JSON)) {
        g_autoptr(json_t) json = grader_to_json(derivation->record);
        if (audit)
            json_object_set_new(json, "audit", audit_to_json(audit));
        g_autofree char *text = json_text(json);
        fputs(text, stdout);
    } else {
        print_tolerance(derivation->record);
        if (audit)
            print_audit(exercise, audit);
    }
    (void)fflush(stdout);
    const bool holds = !grader_misjudged(derivation->record, true) &&
                       !grader_misjudged(derivation->record, false) &&
                       (!audit || audit_holds(audit));
    return write_tests(arguments, derivation, error) && holds ? STATUS_DONE : STATUS_FAILED;
}

static int run(const Arguments *arguments, GError **error) {
    if (*arguments_operands(arguments) || options_own_code(arguments))
        return run_method(arguments, error);
    if (!option_refuse(
            arguments,
            OPTIONS(METHOD_OPTIONS, ANGLE_OPTIONS, &OPTION_RANGE, &OPTION_REFERENCE, &OPTION_ARCH),
            "goes with a METHOD. An exercise has its settings in " SETTINGS_FILE
            ": see --copy-exercise",
            error))
        return STATUS_FAILED;
    g_autoptr(Exercise) exercise = exercise_open(option_text(arguments, &OPTION_EXERCISE), error);
    if (!exercise)
        return STATUS_FAILED;
    return option_given(arguments, &OPTION_COPY) ? run_copy(arguments, exercise, error)
                                                 : run_exercise(arguments, exercise, error);
}

const Command TOLERANCE_COMMAND = {
    .name = "tolerance",
    .operands = "[METHOD]",
    .summary = "a grader's thresholds and hidden tests",
    .details =
        "Sweeps an exercise's accepted solutions over every float of its range, gives the\n"
        "tightest tolerance that they all meet, and builds tests that expose the rejected ones.\n"
        "Status 1 if a solution is misjudged. Without a GPU the sweep takes a minute, and\n"
        "--samples is quick.\n"
        "With a METHOD, gives the atol, rtol and ULP thresholds that it meets over --range.\n"
        "For float64 they come from a proof, where there is one, and then hold for every input.",
    .examples = "sinescope tolerance --samples 4000000 -o hidden-tests\n"
                "sinescope tolerance --copy-exercise my-exercise\n"
                "sinescope tolerance --exercise my-exercise --save\n"
                "sinescope tolerance --atol 1e-5 --rtol 1e-5\n"
                "sinescope tolerance __sinf --range -pi:pi --atol 1e-5 --rtol 1e-5\n",
    .options = OPTIONS(&OPTION_EXERCISE, &OPTION_COPY, DERIVATION_OPTIONS, METHOD_OPTIONS,
                       ANGLE_OPTIONS, &OPTION_RANGE, SAMPLE_OPTIONS, BACKEND_OPTIONS, &OPTION_JSON),
    .run = run,
};
