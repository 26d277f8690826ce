/* The options that say where to run, on which inputs, and against which bounds. */
#include "harness/cli/options.h"

#include "harness/cli/progress.h"
#include "harness/support/numbers.h"

const Option OPTION_BACKEND = {"backend", 0, "NAME",
                               "gpu, cpu, or auto (the default): the GPU if there is one"};
const Option OPTION_NVCC = {"nvcc", 0, "PATH", "the CUDA compiler to use"};
const Option OPTION_ARCH = {
    "arch", 0, "sm_NN", "the target to compile for (default: the card's own; sm_90 on the CPU)"};
const Option OPTION_RANGE = {"range", 0, "A:B",
                             "the inputs, such as -pi:pi or 0:1e5 (default: all)"};
const Option OPTION_SAMPLES = {"samples", 0, "N",
                               "try N points of the range; a sweep adds its hard inputs"};
const Option OPTION_SEED = {"seed", 0, "N", "which samples (default 1)"};
const Option OPTION_INPUTS_FROM = {
    "inputs-from", 0, "RESULTS",
    "add the worst inputs of a results file, such as a hunt's, to the samples"};
const Option OPTION_REFERENCE = {"reference", 0, "NAME",
                                 "fast (the default), or mpfr to score every point with MPFR"};
const Option OPTION_MAX_ULP = {"max-ulp", 0, "E", "fail if an error exceeds E ULP"};
const Option OPTION_MAX_ULP_DISTANCE = {
    "max-ulp-distance", 0, "N", "fail if a result is over N steps from the correctly rounded one"};
const Option OPTION_MAX_ABS = {"max-abs", 0, "E", "fail if an absolute error exceeds E"};
const Option OPTION_MAX_REL = {"max-rel", 0, "R", "fail if a relative error exceeds R"};
const Option OPTION_LIMIT_ATOL = {"atol", 0, "A",
                                  "fail if an absolute error exceeds A + R |exact|"};
const Option OPTION_LIMIT_RTOL = {"rtol", 0, "R", "the R of that bound; either is 0 unless given"};
const Option OPTION_EXERCISE = {"exercise", 0, "DIR",
                                "an exercise's folder, or a shipped one: degrees (the default), "
                                "radians, radians-360, quarter-wave, polynomial or sincos"};

/* Hours of work for the fastest card: more is a slip of the keyboard. */
#define MOST_SAMPLES ((uint64_t)1 << 50)

Device *options_device(const Arguments *arguments, bool cuda, GError **error) {
    DeviceChoice choice = {.name = option_text(arguments, &OPTION_BACKEND),
                           .nvcc = option_text(arguments, &OPTION_NVCC),
                           .no_cuda = !cuda};
    const char *arch = option_text(arguments, &OPTION_ARCH);
    guint64 number = 0;
    if (arch && !g_ascii_string_to_unsigned(arch + (g_str_has_prefix(arch, "sm_") ? 3 : 0), 10,
                                            OLDEST_ARCH, 999, &number, NULL))
        return fail_null(error, ERROR_INPUT, "--arch is sm_75 or a later target, not '%s'", arch);
    Placement placement;
    if (!shard_placement(arguments, &placement, error))
        return NULL;
    choice.arch = (int)number;
    choice.card = placement.card;
    Device *device = device_open(&choice, error);
    if (device && device->why_not_gpu)
        note("the GPU cannot be used: %s", device->why_not_gpu);
    if (device && cuda && g_strcmp0(choice.name, device->name) != 0)
        note("running on the %s backend: %s", device->name, device->model);
    return device;
}

Program *options_load(const Device *device, const Method *method, GError **error) {
    Program *program = program_open(device, method, error);
    if (program && program->caveat)
        note("%s: %s", method->name, program->caveat);
    return program;
}

bool options_pattern(const char *text, const Type *type, uint64_t *bits) {
    if (format_is_integer(type->format))
        return false;
    for (const Type *other = TYPES; other < TYPES + TYPE_COUNT; other++) {
        if (other->format.width != type->format.width && other->format.width > 16 &&
            number_is_pattern(text, other->format, bits))
            note("warning: %s is read as a whole number; a bit pattern of %s has %d digits", text,
                 type->title, type->format.width / 4);
    }
    if (!number_is_pattern(text, type->format, bits))
        return false;
    note("%s is read as the bit pattern of the %s %s", text, type->title,
         number_decimal(type->format, *bits).text);
    return true;
}

/* The range with hex floats for its bit patterns. In -0x10000000:0x10000000 there are none. */
static char *without_patterns(const char *text, const Type *type) {
    g_auto(GStrv) ends = g_strsplit(text, ":", -1);
    for (char **end = ends; *end && !g_str_has_prefix(text, "-0x"); end++) {
        uint64_t bits;
        if (options_pattern(*end, type, &bits)) {
            g_free(*end);
            *end = g_strdup(number_hex(type->format, bits).text);
        }
    }
    return g_strjoinv(":", ends);
}

/* Angles past the type's end are no inputs, yet in the user's program they become infinities. */
static bool read_range(const char *typed, const Type *type, Range *range, GError **error) {
    g_autofree char *text = without_patterns(typed ? typed : "all", type);
    if (!range_parse(text, type, range, error))
        return false;
    const Format wide = TYPES[TYPE_F64].format;
    const Range all = range_all(type->format);
    Range asked;
    if (!strchr(text, ':') || !range_parse(text, &TYPES[TYPE_F64], &asked, NULL))
        return true;
    const bool below = bits_value(wide, asked.lo) < bits_value(type->format, all.lo);
    const bool integer = format_is_integer(type->format);
    if (below || bits_value(wide, asked.hi) > bits_value(type->format, all.hi))
        note("warning: %s ends at %s, so the rest of %s is not tried%s", type->title,
             number_decimal(type->format, below && integer ? all.lo : all.hi).text, text,
             integer ? "" : ". Such angles overflow in that type, and give NaN");
    return true;
}

bool options_request(const Arguments *arguments, const Type *type, SweepRequest *request,
                     GError **error) {
    const char *range = option_text(arguments, &OPTION_RANGE);
    const char *reference = option_text(arguments, &OPTION_REFERENCE);
    *request = (SweepRequest){
        .seed = DEFAULT_SEED, .mpfr = g_strcmp0(reference, "mpfr") == 0, .progress = progress_show};
    if (reference && !request->mpfr && !g_str_equal(reference, "fast"))
        return fail(error, ERROR_INPUT, "--reference is fast or mpfr, not '%s'", reference);
    Placement placement;
    if (!shard_placement(arguments, &placement, error))
        return false;
    request->shard = placement.shard;
    return read_range(range, type, &request->range, error) &&
           option_count(arguments, &OPTION_SAMPLES, 1, MOST_SAMPLES, &request->samples, error) &&
           option_count(arguments, &OPTION_SEED, 0, INT64_MAX, &request->seed, error);
}

bool options_seconds(const Arguments *arguments, const Option *option, double *seconds,
                     GError **error) {
    if (!option_real(arguments, option, seconds, error))
        return false;
    return *seconds != 0 || !option_given(arguments, option) ||
           fail(error, ERROR_INPUT, "--seconds must be more than 0");
}

GArray *options_limits(const Arguments *arguments, GError **error) {
    static const Option *const BOUNDS[LIMIT_KINDS] = {
        [LIMIT_ULP] = &OPTION_MAX_ULP,      [LIMIT_ULP_DISTANCE] = &OPTION_MAX_ULP_DISTANCE,
        [LIMIT_ABS] = &OPTION_MAX_ABS,      [LIMIT_REL] = &OPTION_MAX_REL,
        [LIMIT_CLOSE] = &OPTION_LIMIT_ATOL,
    };
    g_autoptr(GArray) limits = g_array_new(FALSE, FALSE, sizeof(Limit));
    for (LimitKind kind = 0; kind < LIMIT_KINDS; kind++) {
        Limit limit = {.kind = kind, .role = LIMIT_CHECK};
        const bool rtol = kind == LIMIT_CLOSE && option_given(arguments, &OPTION_LIMIT_RTOL);
        if (!option_real(arguments, BOUNDS[kind], &limit.value, error) ||
            (rtol && !option_real(arguments, &OPTION_LIMIT_RTOL, &limit.rtol, error)))
            return NULL;
        if (rtol || option_given(arguments, BOUNDS[kind]))
            g_array_append_val(limits, limit);
    }
    return g_steal_pointer(&limits);
}
