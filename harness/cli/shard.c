#include "harness/cli/options.h"

#include "harness/results/results.h"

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
