#include "harness/cli/options.h"
#include "harness/cli/print_check.h"
#include "harness/cli/print_sweep.h"
#include "harness/cli/progress.h"
#include "harness/jobs/check/emit.h"
#include "harness/jobs/check/fixed_point.h"
#include "harness/support/files.h"
#include "harness/support/numbers.h"
#include "harness/support/packed.h"
#include "harness/sweep/limits.h"

static const Option OPTION_COLUMNS = {"columns", 0, "IN,OUT",
                                      "the two columns to read, by name or by number from 1"};
static const Option OPTION_NO_MATCH = {"no-match", 0, NULL,
                                       "only score; do not look for a method with the same bits"};
static const Option OPTION_SCALE = {"scale", 0, "S",
                                    "the outputs are fixed-point, and S stands for 1"};
static const Option OPTION_EMIT = {"emit-inputs", 0, "INPUTS",
                                   "write test inputs instead: .npy, raw .bin, or else text"};

enum { DEFAULT_INPUTS = 1 << 16, MOST_INPUTS = 1 << 24 };

static bool emit(const Arguments *arguments, Target target, GError **error) {
    const char *name = option_text(arguments, &OPTION_EMIT);
    const char *path = g_str_equal(name, "-") ? "/dev/stdout" : name;
    SweepRequest request;
    uint64_t samples = DEFAULT_INPUTS;
    if (*arguments_operands(arguments))
        return fail(error, ERROR_INPUT, "'%s' was not expected: --emit-inputs reads no dump",
                    *arguments_operands(arguments));
    if (!option_refuse(arguments,
                       (const Option *const[]){&OPTION_COLUMNS, ANGLE_OPTIONS, &OPTION_INCLUDE,
                                               &OPTION_SCALE, LIMIT_OPTIONS, RELATIVE_LIMIT_OPTIONS,
                                               &OPTION_REFERENCE, &OPTION_DETAILS, &OPTION_JSON,
                                               &OPTION_OUTPUT, NULL},
                       "does not go with --emit-inputs", error) ||
        !option_count(arguments, &OPTION_SAMPLES, 1, MOST_INPUTS, &samples, error) ||
        !options_request(arguments, target.type, &request, error) ||
        !file_check_writable(path, error))
        return false;
    g_autoptr(GArray) inputs = emit_inputs(target, request.range, samples, request.seed, error);
    if (!inputs)
        return false;
    g_autofree void *values = g_malloc_n(inputs->len, packed_size(target.type->format));
    packed_write(target.type->format, (const uint64_t *)inputs->data, inputs->len, values);
    if (!emit_write(path, &(Packed){target.type, values, .count = inputs->len}, error))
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
    return true;
}

/* A machine that cannot match can still score, unless the user asked for the GPU. */
static bool open_device(const Arguments *arguments, const Dump *dump, Device **device,
                        char **unmatched, GError **error) {
    const bool angle = option_given(arguments, &OPTION_ANGLE);
    if (dump->input != dump->type || dump->scale || dump->breadth > 1 || angle) {
        *unmatched = g_strdup("it does not work with --input, --scale, --for or --angle.");
        *device = angle ? options_device(arguments, true, error) : NULL;
        return *device || !angle;
    }
    if (option_given(arguments, &OPTION_NO_MATCH)) {
        *unmatched = g_strdup("--no-match was given.");
        return true;
    }
    g_autoptr(GError) cause = NULL;
    *device = options_device(arguments, true, &cause);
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
    if (!options_emit(arguments, json, error))
        return STATUS_FAILED;
    for (size_t i = 0; i < check->series.count; i++)
        if (sweep_record_first_failure(check->series.records[i]))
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

/* Whether to follow a label that disagrees with an option. An option that was given wins. */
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

/* Gives the methods, which say what is meant, the dump's types, and what its labels name. */
static void follow_dump(const Arguments *arguments, Dump *dump, GPtrArray *meant) {
    const Method *first = meant->pdata[0];
    const Function *fn = first->target.fn;
    const Target labelled = dump->labelled;
    if (labelled.fn && labelled.fn != fn &&
        follow_label(arguments, &OPTION_FN, labelled.fn->name, dump))
        fn = labelled.fn;
    const bool unit = labelled.unit && labelled.unit != first->target.unit && !first->period &&
                      follow_label(arguments, &OPTION_UNIT, labelled.unit->title, dump);
    FOR_EACH(Method, method, meant)
        method->target =
            (Target){fn, dump->input, dump->type, unit ? labelled.unit : method->target.unit};
}

static Dump *open_dump(const Arguments *arguments, GPtrArray *meant, GError **error) {
    const Target target = ((const Method *)meant->pdata[0])->target;
    DumpOptions options = {option_given(arguments, &OPTION_TYPE) ? target.type : NULL,
                           option_text(arguments, &OPTION_COLUMNS),
                           option_given(arguments, &OPTION_INPUT) ? target.input : NULL,
                           .breadth = meant->len};
    if (!option_real(arguments, &OPTION_SCALE, &options.scale, error))
        return NULL;
    if (option_given(arguments, &OPTION_SCALE) && options.scale == 0)
        return fail_null(error, ERROR_INPUT, "--scale must be more than 0");
    if (options.scale &&
        !option_refuse(arguments, OPTIONS(&OPTION_TYPE, &OPTION_MAX_ULP, &OPTION_MAX_ULP_DISTANCE),
                       "is for floats, and cannot go with --scale", error))
        return NULL;
    char **files = arguments_operands(arguments);
    Dump *dump = dump_open(files[0], files[1], &options, error);
    if (dump)
        follow_dump(arguments, dump, meant);
    return dump;
}

/* An angle has the outputs' type, and few of 16 bits come from an angle as narrow. */
static Program *open_angles(const Device *device, const Method *meant, GError **error) {
    const Type *type = meant->target.type;
    if (type->format.width == 16)
        return fail_null(error, ERROR_INPUT,
                         "--angle would be rounded to %s, the outputs' type; add --type f32, and "
                         "if the angle was rounded so, write that in its code",
                         type->title);
    return program_open(device, meant, error);
}

/* An Assessment for each column of outputs. A table has one verdict, or none. */
static GPtrArray *assess_columns(const Dump *dump, const GPtrArray *meant, const Device *device,
                                 const GArray *limits, bool mpfr, GError **error) {
    const Method *first = meant->pdata[0];
    g_autoptr(Program) angles = first->angle ? open_angles(device, first, error) : NULL;
    if (first->angle && !angles)
        return NULL;
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)assessment_free);
    for (guint i = 0; i < meant->len; i++) {
        const Dump column = dump_column(dump, i);
        if (angles && !program_select(angles, meant->pdata[i], error))
            return NULL;
        Assessment *assessment =
            assess(&column, meant->pdata[i], angles, limits, mpfr, progress_show, error);
        if (!assessment)
            return NULL;
        g_ptr_array_add(all, assessment);
        if (meant->len > 1 && assessment->undecided->len)
            return fail_null(error, ERROR_INPUT, "%s: cannot decide whether the bound holds: %s",
                             dump->name, assessment->why_undecided);
    }
    return g_steal_pointer(&all);
}

static int check_dump(const Arguments *arguments, const Dump *dump, const GPtrArray *meant,
                      const GArray *limits, bool mpfr, GError **error) {
    g_autoptr(Device) device = NULL;
    g_autofree char *unmatched = NULL;
    g_autoptr(GPtrArray) columns = open_device(arguments, dump, &device, &unmatched, error)
                                       ? assess_columns(dump, meant, device, limits, mpfr, error)
                                       : NULL;
    if (!columns)
        return STATUS_FAILED;
    const Assessment *worst = columns->pdata[0];
    g_autoptr(GPtrArray) records = g_ptr_array_new();
    FOR_EACH(const Assessment, column, columns) {
        g_ptr_array_add(records, column->record);
        worst = column->record->max_abs > worst->record->max_abs ? column : worst;
    }
    g_autoptr(Matches) matches =
        unmatched ? NULL : matches_find(dump, worst, device, progress_show, error);
    if (!unmatched && !matches)
        return STATUS_FAILED;
    g_autoptr(json_t) diagnoses =
        dump->scale ? fixed_point_diagnose(worst, dump->scale) : diagnose(worst, matches);
    return conclude(arguments,
                    &(Check){dump, series_at(records, 0), worst, matches, unmatched, diagnoses},
                    error);
}

static int run(const Arguments *arguments, GError **error) {
    g_autoptr(Method) plain = method_new("x"); /* only its angle is ever run */
    plain->includes = g_strdupv(option_list(arguments, &OPTION_INCLUDE));
    if (!options_target(arguments, &plain->target, error))
        return STATUS_FAILED;
    if (option_given(arguments, &OPTION_EMIT))
        return emit(arguments, plain->target, error) ? STATUS_DONE : STATUS_FAILED;
    g_autoptr(GPtrArray) meant = options_series(arguments, plain, error);
    g_autoptr(GArray) limits = meant ? options_limits(arguments, error) : NULL;
    SweepRequest request;
    if (!limits ||
        !option_refuse(arguments, OPTIONS(&OPTION_RANGE, &OPTION_SAMPLES, &OPTION_SEED),
                       "goes with --emit-inputs; every row of a dump is scored", error) ||
        (!option_given(arguments, &OPTION_ANGLE) &&
         !option_refuse(arguments, OPTIONS(&OPTION_INCLUDE), "goes with --angle", error)) ||
        !options_request(arguments, plain->target.type, &request, error) ||
        !check_files(arguments, error))
        return STATUS_FAILED;
    g_autoptr(Dump) dump = open_dump(arguments, meant, error);
    return dump ? check_dump(arguments, dump, meant, limits, request.mpfr, error) : STATUS_FAILED;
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
        "bits. It needs no GPU. With --for, the outputs are a position-by-frequency .npy array.",
    .examples = "sinescope check dump.csv --max-abs 1e-4\n"
                "sinescope check log.txt --columns angle,result --unit deg\n"
                "sinescope check --emit-inputs x.npy --range 0:131072\n"
                "sinescope check x.npy y.npy -o results.json\n"
                "sinescope check q15.csv --input u16 --period 65536 --scale 32767\n"
                "sinescope check cos_cache.npy --fn cos --for k=0:63 --frequency '10000^(-k/64)'\n",
    .options =
        (const Option *const[]){
            &OPTION_COLUMNS,        &OPTION_TYPE,      &OPTION_UNIT,     &OPTION_FN,
            ANGLE_OPTIONS,          &OPTION_INCLUDE,   &OPTION_SCALE,    LIMIT_OPTIONS,
            RELATIVE_LIMIT_OPTIONS, &OPTION_REFERENCE, &OPTION_NO_MATCH, BACKEND_OPTIONS,
            &OPTION_EMIT,           &OPTION_RANGE,     &OPTION_SAMPLES,  &OPTION_SEED,
            &OPTION_DETAILS,        &OPTION_JSON,      &OPTION_OUTPUT,   NULL},
    .run = run,
};
