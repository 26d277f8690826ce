#include "harness/cli/shard.h"

#include "harness/compile/compile.h"
#include "harness/results/record_json.h"

const Option OPTION_SHARD = {
    "shard", 0, "K/N",
    "do part K of N, from 0; 'auto' asks Slurm or Open MPI, and turns -o a.json into a.K.json"};

/* The variables by which a launcher tells a process its place. */
static const struct {
    const char *rank, *count, *local_rank;
} LAUNCHERS[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
    {"SLURM_PROCID", "SLURM_NTASKS", "SLURM_LOCALID"},
};

static bool read_whole(const char *text, uint64_t *value) {
    return text && g_ascii_string_to_unsigned(text, 10, 0, UINT32_MAX, value, NULL);
}

/* A job array multiplies the launcher's tasks, if there are any. */
static bool ask_launcher(uint64_t *index, uint64_t *count, uint64_t *card, GError **error) {
    bool found = false;
    for (size_t i = 0; !found && i < G_N_ELEMENTS(LAUNCHERS); i++) {
        found = read_whole(g_getenv(LAUNCHERS[i].count), count) &&
                read_whole(g_getenv(LAUNCHERS[i].rank), index);
        if (found)
            read_whole(g_getenv(LAUNCHERS[i].local_rank), card);
        else
            *count = 1;
    }
    uint64_t task;
    uint64_t tasks;
    uint64_t first = 0;
    if (!read_whole(g_getenv("SLURM_ARRAY_TASK_ID"), &task) ||
        !read_whole(g_getenv("SLURM_ARRAY_TASK_COUNT"), &tasks))
        return found || fail(error, ERROR_INPUT,
                             "--shard auto found no Slurm or Open MPI job. Start it with srun, "
                             "mpirun or a job array, or give K/N");
    read_whole(g_getenv("SLURM_ARRAY_TASK_MIN"), &first);
    if (task - first >= tasks)
        return fail(
            error, ERROR_INPUT,
            "--shard auto needs a job array without gaps, such as --array=0-7; or give K/N");
    *index += (task - first) * *count;
    *count *= tasks;
    return true;
}

bool shard_placement(const Arguments *arguments, Placement *placement, GError **error) {
    const char *text = option_text(arguments, &OPTION_SHARD);
    *placement = (Placement){.launched = g_strcmp0(text, "auto") == 0};
    if (!text)
        return true;
    uint64_t index = 0;
    uint64_t count = 0;
    uint64_t card = 0;
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    if (placement->launched && !ask_launcher(&index, &count, &card, error))
        return false;
    const bool typed =
        g_strv_length(parts) == 2 && read_whole(parts[0], &index) && read_whole(parts[1], &count);
    if (!(typed || placement->launched) || index >= count || count > SHARD_LIMIT)
        return fail(error, ERROR_INPUT,
                    "--shard is auto or K/N, with K from 0 to N - 1 and N at most %d, not '%s'",
                    SHARD_LIMIT, text);
    placement->shard = (Shard){(unsigned)index, (unsigned)count};
    placement->card = (unsigned)card;
    return true;
}

static char *limits_text(const GArray *limits) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; limits && i < limits->len; i++) {
        const Limit *limit = &g_array_index(limits, Limit, i);
        g_string_append_printf(text, "%s%s %.17g", i ? ", " : "", LIMIT_KIND_NAMES[limit->kind],
                               limit->value);
    }
    return g_string_free(text, FALSE);
}

/* Names that nvcc makes from the path of its scratch folder, and so differ from run to run. */
#define UNSTABLE_PTX "\\w*(_INTERNAL_|_GLOBAL__N__|__nv_static_)\\w*|^\\s*\\.file.*"

bool shard_mark(Results *results, const char *command, const SweepRequest *request,
                const Device *device, const Method *const *methods, size_t count, GError **error) {
    if (request->shard.count == 0)
        return true;
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *arguments = method_arguments(methods[i]);
        g_string_append_printf(names, "%s%s", i ? "; " : "", arguments);
    }
    g_autoptr(GChecksum) code = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GRegex) unstable =
        g_regex_new(UNSTABLE_PTX, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    for (size_t i = 0; i < count; i++) { /* the version stands for the catalogue's own code */
        if (!method_is_users(methods[i]))
            continue;
        g_autoptr(PtxModule) ptx = method_compile(methods[i], device->nvcc, device->arch, error);
        if (!ptx)
            return false;
        g_autofree char *stable = g_regex_replace_literal(unstable, ptx->text, -1, 0, "", 0, NULL);
        g_checksum_update(code, (const guchar *)stable, -1);
    }
    if (request->inputs)
        g_checksum_update(code, (const guchar *)request->inputs->data,
                          (gssize)(request->inputs->len * sizeof(uint64_t)));

    g_autofree char *range = range_text(methods[0]->target.input->format, request->range);
    g_autofree char *limits = limits_text(request->limits);
    results->shard = request->shard;
    results->settings =
        json_pack("{ss so ss so so ss ss ss ss ss ss}", "command", command, "method",
                  json_text_or_null(names->str), "range", range, "samples",
                  json_sprintf("%" G_GUINT64_FORMAT, request->samples), "seed",
                  json_sprintf("%" G_GUINT64_FORMAT, request->seed), "reference",
                  REFERENCE_NAMES[request->mpfr], "bounds", limits, "nvcc", device->nvcc->version,
                  "arch", results->environment.arch, "sinescope", SINESCOPE_VERSION, "code",
                  g_checksum_get_string(code));
    return true;
}
