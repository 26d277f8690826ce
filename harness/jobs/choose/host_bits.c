#include "harness/jobs/choose/host_bits.h"

#include "harness/compile/native.h"
#include "harness/jobs/choose/traits.h"
#include "harness/support/assets.h"

enum { RUN_POINTS = 1 << 21 };

/* The first fuses all that it can, and gets every input that the device got. The second fuses
 * nothing, and gets samples. */
static const char *const HOST_BUILDS[] = {
    "-std=c99 -O3 -march=native -ffp-contract=fast -fno-trapping-math " UNCHECKED_FLAG,
    HOST_FLAGS " -ffp-contract=off " UNCHECKED_FLAG,
};
enum { BUILDS = G_N_ELEMENTS(HOST_BUILDS) };

/* Makes it the method of native/digest_run.h. */
static void digest_runs(Method *method, Range range) {
    const Target target = method->target;
    const uint64_t sign = format_sign(target.input->format);
    const Span above = range_side(target.input->format, range, false);
    const Span below = range_side(target.input->format, range, true);
    g_autofree char *code = method->source;
    g_autofree char *expression = method->expression;
    method->source = g_strdup_printf(
        "%s\ntypedef %s SinescopeInput;\ntypedef %s SinescopeResult;\n"
        "typedef uint%d_t SinescopeInputBits;\ntypedef uint%d_t SinescopeBits;\n"
        "static inline SinescopeResult sinescope_result(SinescopeInput x) { return\n%s\n;}\n"
        "#define SINESCOPE_RUN %d\n#define SINESCOPE_SIGN %#lx\n"
        "#define SINESCOPE_END(first) (first & %#lx ? %#lx : %#lx)\n"
        "#define PORTABLE static inline\n%s\n#include \"harness/compile/native/digest_run.h\"\n",
        or_empty(code), target.input->cuda_name, target.type->cuda_name,
        target.input->format.width > 32 ? 64 : 32, target.type->format.width, expression,
        RUN_POINTS, format_is_integer(target.input->format) ? sign : 0, sign,
        sign + below.first + below.count, above.first + above.count,
        asset_text("reference/digest.h"));
    method->expression = g_strdup("sinescope_digest(x)");
    method->target = target_of(target.fn, &TYPES[TYPE_F64], target.unit);
}

typedef struct {
    Program *program;
    uint64_t first, digest;
} Runs;

static bool digest_run(size_t run, void *data, GError **error) {
    Runs *runs = data;
    const uint64_t first = runs->first + run * RUN_POINTS;
    uint64_t digest;
    if (!runs->program->evaluate(runs->program, &first, &digest, 1, error))
        return false;
#pragma omp atomic
    runs->digest += digest;
    return true;
}

static bool same_at_every_input(Program *host, const Tally *tally, Progress progress, bool *same,
                                GError **error) {
    const Format format = tally->target.input->format;
    Runs runs = {.program = host};
    for (int negative = 0; negative < 2; negative++) {
        const Span side = range_side(format, tally->range, negative);
        runs.first = side.first | (negative ? format_sign(format) : 0);
        if (!parallel_for((side.count + RUN_POINTS - 1) / RUN_POINTS,
                          (Loop){digest_run, &runs, progress, "on the host"}, error))
            return false;
    }
    *same = runs.digest == tally->total.digest;
    return true;
}

/* Each output by each build. */
typedef struct {
    int count;
    Method *methods[BUILDS * MOST_OUTPUTS];
    Program *programs[BUILDS * MOST_OUTPUTS];
} Hosts;

static void hosts_clear(Hosts *hosts) {
    for (int i = 0; i < hosts->count; i++) {
        program_free(hosts->programs[i]);
        method_free(hosts->methods[i]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hosts, hosts_clear)

static bool open_host(size_t index, void *data, GError **error) {
    Hosts *hosts = data;
    hosts->programs[index] = program_open(NULL, hosts->methods[index], error);
    return hosts->programs[index] != NULL;
}

static bool gets_every_input(const Evidence *evidence, int host) {
    return host % BUILDS == 0 && evidence->records[host / BUILDS]->exhaustive;
}

static bool compare_host(Evidence *evidence, const Outputs *outputs, const Hosts *hosts, int host,
                         const Question *question, bool *same, GError **error) {
    const SweepRecord *record = evidence->records[host / BUILDS];
    Program *program = hosts->programs[host];
    g_autoptr(SweepRecord) sampled = NULL;
    if (gets_every_input(evidence, host)) {
        if (!same_at_every_input(program, record->tally, question->sweep.progress, same, error))
            return false;
    } else {
        record = sampled = compare_bits(outputs->programs[host / BUILDS], record, program, false,
                                        question, same, error);
    }
    if (record)
        evidence->hosts[host % BUILDS] = (HostBits){
            g_intern_string(program->compiler), record->tally->total.points, record->exhaustive};
    return record != NULL;
}

bool measure_host(Evidence *evidence, const Outputs *outputs, const Question *question,
                  const char **differs, GError **error) {
    g_auto(Hosts) hosts = {.count = BUILDS * outputs->count};
    for (int i = 0; i < hosts.count; i++) {
        Method *method = hosts.methods[i] = method_copy(outputs->methods[i / BUILDS]);
        method->kind = KIND_HOST;
        method->timeout = DEFAULT_TIMEOUT;
        g_autofree char *for_nvcc = method->flags;
        method->flags = text_substitute(for_nvcc, "(-[DI] ?\\S+ ?)|\\S+", "\\1");
        method_add_flags(method, HOST_BUILDS[i % BUILDS]);
        if (gets_every_input(evidence, i))
            digest_runs(method, question->sweep.range);
    }
    g_autoptr(GError) cause = NULL;
    if (!parallel_for((size_t)hosts.count, (Loop){open_host, .data = &hosts}, &cause)) {
        g_autofree char *why =
            text_substitute(cause->message, "(?s)^.*?((error:|undefined) [^\\n]*).*", "\\1");
        g_autofree char *reason = g_strconcat("it does not build for the host: ", why, NULL);
        *differs = g_intern_string(reason);
        const bool own = !outputs->methods[0]->source;
        return (own && cause->code == ERROR_INPUT) ||
               fail(error, cause->code, "%s", cause->message);
    }
    bool same = true;
    for (int i = hosts.count - 1; i >= 0 && same; i--)
        if (!compare_host(evidence, outputs, &hosts, i, question, &same, error))
            return false;
    *differs = same ? NULL : g_intern_static_string("the host's compiler gives other bits");
    return true;
}
