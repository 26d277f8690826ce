#include "harness/cli/options.h"
#include "harness/cli/print_check.h"
#include "harness/cli/print_sweep.h"
#include "harness/cli/progress.h"
#include "harness/jobs/check/emit.h"
#include "harness/support/files.h"
#include "harness/support/numbers.h"
#include "harness/sweep/limits.h"

static const Option OPTION_COLUMNS = {"columns", 0, "IN,OUT",
                                      "the two columns to read, by name or by number from 1"};
static const Option OPTION_NO_MATCH = {"no-match", 0, NULL,
                                       "only score; do not look for a method with the same bits"};
static const Option OPTION_EMIT = {"emit-inputs", 0, "FILE",
                                   "write test inputs instead: .npy, raw .bin, or else text"};

enum { DEFAULT_INPUTS = 1 << 16, MOST_INPUTS = 1 << 24 };

static bool refuse_options(const Arguments *arguments, const Option *const *options,
                           const char *why, GError **error) {
    for (; *options; options++)
        if (option_given(arguments, *options))
            return fail(error, ERROR_INPUT, "--%s %s", (*options)->name, why);
    return true;
}

static bool emit(const Arguments *arguments, Target target, GError **error) {
    const char *name = option_text(arguments, &OPTION_EMIT);
    const char *path = g_str_equal(name, "-") ? "/dev/stdout" : name;
    SweepRequest request;
    uint64_t samples = DEFAULT_INPUTS;
    if (*arguments_operands(arguments))
        return fail(error, ERROR_INPUT, "'%s' was not expected: --emit-inputs reads no dump",
                    *arguments_operands(arguments));
    if (!refuse_options(arguments,
                        (const Option *const[]){&OPTION_COLUMNS, LIMIT_OPTIONS, &OPTION_REFERENCE,
                                                &OPTION_DETAILS, &OPTION_JSON, &OPTION_OUTPUT,
                                                NULL},
                        "does not go with --emit-inputs", error) ||
        !option_count(arguments, &OPTION_SAMPLES, 1, MOST_INPUTS, &samples, error) ||
        !options_request(arguments, target.type, &request, error) ||
        !file_check_writable(path, error))
        return false;
    g_autoptr(GArray) inputs = emit_inputs(target, request.range, samples, request.seed, error);
    g_autoptr(GString) file = inputs ? emit_file(path, target.type, inputs) : NULL;
    if (!file || !file_write(path, file->str, (gssize)file->len, error))
        return false;
    note("wrote %s %s inputs to %s", number_count(inputs->len).text, target.type->title, path);
    return true;
}

static bool check_files(const Arguments *arguments, GError **error) {
    char **files = arguments_operands(arguments);
    if (!files[0] || g_strv_length(files) > COLUMN_COUNT)
        return fail(error, ERROR_INPUT,
                    "give one file of inputs and outputs ('-' is standard input), or two files, "
                    "inputs then outputs");
    return options_check_output(arguments, error);
}

/* A machine that cannot match can still score, unless the user asked for the GPU. */
static bool open_device(const Arguments *arguments, Device **device, char **unmatched,
                        GError **error) {
    if (option_given(arguments, &OPTION_NO_MATCH)) {
        *unmatched = g_strdup("--no-match was given.");
        return true;
    }
    g_autoptr(GError) cause = NULL;
    *device = options_device(arguments, &cause);
    if (*device)
        return true;
    const char *name = option_text(arguments, &OPTION_BACKEND);
    if (cause->code != ERROR_MACHINE || g_strcmp0(name, "gpu") == 0) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    *unmatched = g_strdup(cause->message);
    return true;
}

static int conclude(const Arguments *arguments, const Check *check, GError **error) {
    const Assessment *assessment = check->assessment;
    g_autoptr(Results) results = results_new();
    g_autoptr(json_t) json = check_json(check, results);
    progress_clear();
    if (!option_given(arguments, &OPTION_JSON))
        print_check(check, &results->environment, option_given(arguments, &OPTION_DETAILS));
    if (!options_emit(arguments, json, error) || sweep_record_first_failure(assessment->record))
        return STATUS_FAILED;
    if (!assessment->undecided->len)
        return STATUS_DONE;
    const Limit *limit = &g_array_index(assessment->undecided, Limit, 0);
    if (assessment->why_undecided)
        g_set_error(error, SINESCOPE_ERROR, ERROR_INPUT,
                    "%s: cannot decide whether the %s is within %g: %s", check->dump->name,
                    LIMIT_TITLES[limit->kind], limit->value, assessment->why_undecided);
    else
        g_set_error(error, SINESCOPE_ERROR, ERROR_INPUT,
                    "%s has too few digits to decide whether the %s is within %g: the text breaks "
                    "that bound, but only by what printing can explain; print with %%.%dg or %%a, "
                    "or if a value is exact, add zeros up to that many digits",
                    check->dump->name, LIMIT_TITLES[limit->kind], limit->value,
                    printed_full_digits(check->dump->type->format));
    return STATUS_DONE;
}

/* Whether to follow a label that says other than the option's value, which holds if it was given.
 */
static bool follow_label(const Arguments *arguments, const Option *option, const char *label,
                         Dump *dump) {
    const char *given = option_text(arguments, option);
    if (given)
        dump_note(dump, "The labels say %s, but --%s %s was given, and is followed.", label,
                  option->name, given);
    else
        dump_note(dump, "The labels say %s, so that is what is scored; --%s changes it.", label,
                  option->name);
    return !given;
}

static int run(const Arguments *arguments, GError **error) {
    Target target = target_of(&FUNCTIONS[FN_SIN], &TYPES[TYPE_F32], &UNITS[UNIT_RAD]);
    if (!options_target(arguments, &target, error))
        return STATUS_FAILED;
    if (option_given(arguments, &OPTION_EMIT))
        return emit(arguments, target, error) ? STATUS_DONE : STATUS_FAILED;
    g_autoptr(GArray) limits = options_limits(arguments, error);
    SweepRequest request;
    if (!limits ||
        !refuse_options(arguments,
                        (const Option *const[]){&OPTION_RANGE, &OPTION_SAMPLES, &OPTION_SEED, NULL},
                        "goes with --emit-inputs; every row of a dump is scored", error) ||
        !options_request(arguments, target.type, &request, error) || !check_files(arguments, error))
        return STATUS_FAILED;

    char **files = arguments_operands(arguments);
    const DumpOptions options = {option_given(arguments, &OPTION_TYPE) ? target.type : NULL,
                                 option_text(arguments, &OPTION_COLUMNS)};
    g_autoptr(Dump) dump = dump_open(files[0], files[1], &options, error);
    g_autoptr(Device) device = NULL;
    g_autofree char *unmatched = NULL;
    if (!dump || !open_device(arguments, &device, &unmatched, error))
        return STATUS_FAILED;
    target.input = target.type = dump->type;
    const Target labelled = dump->labelled;
    if (labelled.fn && labelled.fn != target.fn &&
        follow_label(arguments, &OPTION_FN, labelled.fn->name, dump))
        target.fn = labelled.fn;
    if (labelled.unit && labelled.unit != target.unit &&
        follow_label(arguments, &OPTION_UNIT, labelled.unit->title, dump))
        target.unit = labelled.unit;
    g_autoptr(Assessment) assessment =
        assess(dump, target, limits, request.mpfr, progress_show, error);
    g_autoptr(Matches) matches =
        assessment && device ? matches_find(dump, assessment, device, progress_show, error) : NULL;
    if (!assessment || (device && !matches))
        return STATUS_FAILED;
    g_autoptr(json_t) diagnoses = diagnose(assessment, matches);
    return conclude(arguments, &(Check){dump, assessment, matches, unmatched, diagnoses}, error);
}

const Command CHECK_COMMAND = {
    .name = "check",
    .operands = "FILE [OUTPUTS]",
    .summary = "score the outputs of any program, and say what produced them",
    .details =
        "Scores a dump of inputs and outputs as a sweep would: a table, a log or printed arrays\n"
        "('-' is standard input), one N x 2 .npy array, or two files, inputs then outputs, each\n"
        ".npy or raw values of --type. Text and pipes may have up to 2 GiB. Then it looks for the\n"
        "cause of the errors, and with nvcc, for methods of the catalogue that give the same\n"
        "bits. It needs no GPU.",
    .examples = "sinescope check dump.csv --max-abs 1e-4\n"
                "sinescope check log.txt --columns angle,result --unit deg\n"
                "sinescope check --emit-inputs x.npy --range 0:131072\n"
                "sinescope check x.npy y.npy -o results.json\n",
    .options =
        (const Option *const[]){&OPTION_COLUMNS, &OPTION_TYPE, &OPTION_UNIT, &OPTION_FN,
                                LIMIT_OPTIONS, &OPTION_REFERENCE, &OPTION_NO_MATCH, BACKEND_OPTIONS,
                                &OPTION_EMIT, &OPTION_RANGE, &OPTION_SAMPLES, &OPTION_SEED,
                                &OPTION_DETAILS, &OPTION_JSON, &OPTION_OUTPUT, NULL},
    .run = run,
};
