#include "harness/cli/options.h"

#include "harness/results/results.h"

#include <stdio.h>

const Option OPTION_SHARD = {
    "shard", 0, "K/N",
    "do part K of N, from 0; 'auto' asks Slurm or Open MPI, and turns -o a.json into a.K.json"};

/* The variables by which a launcher tells a process its place. Slurm's rank is set in a batch
 * script too, and so is SLURM_NTASKS, but only srun sets the count that is named here. */
typedef struct {
    const char *rank, *count, *local_rank;
} Launcher;

static const Launcher MPIRUN = {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE",
                                "OMPI_COMM_WORLD_LOCAL_RANK"};
static const Launcher SRUN = {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID"};

static bool read_whole(const char *text, uint64_t *value) {
    return text && g_ascii_string_to_unsigned(text, 10, 0, UINT32_MAX, value, NULL);
}

/* Whether the variable is set, and not to this number. */
static bool contradicts(const char *name, uint64_t expected) {
    uint64_t value;
    return g_getenv(name) && !(read_whole(g_getenv(name), &value) && value == expected);
}

static bool disagree(const char *one, const char *other, GError **error) {
    return fail(error, ERROR_INPUT,
                "--shard auto cannot tell its part, since %s (%s) and %s (%s) disagree; give K/N",
                one, g_getenv(one) ? g_getenv(one) : "unset", other,
                g_getenv(other) ? g_getenv(other) : "unset");
}

/* A command that is typed into the shell of `srun --pty` runs once, however many tasks there are.
 * The tasks of a further srun inherit the variable, but not the terminal. */
static bool in_interactive_shell(void) {
    FILE *terminal = g_getenv("SLURM_PTY_PORT") ? fopen("/dev/tty", "r") : NULL;
    if (!terminal)
        return false;
    fclose(terminal);
    return true;
}

/* A batch job that was submitted from a task of srun inherits that task's variables. Its own task
 * is the copy of its script, which Slurm names so. */
static bool in_batch_script(void) {
    static const char NAME[] = "/slurm_script";
    g_autofree char *path = g_strconcat("/proc/", g_getenv("SLURM_TASK_PID"), "/cmdline", NULL);
    g_autofree char *command = NULL;
    size_t size;
    return g_file_get_contents(path, &command, &size, NULL) &&
           memmem(command, size, NAME, sizeof NAME);
}

/* Open MPI comes first, since under Slurm it has srun start its daemons, one to a node. */
static const Launcher *find_launcher(void) {
    if (g_getenv(MPIRUN.count))
        return &MPIRUN;
    return g_getenv(SRUN.count) && !in_interactive_shell() && !in_batch_script() ? &SRUN : NULL;
}

static bool ask_launcher(const Launcher *launcher, uint64_t *index, uint64_t *count, uint64_t *card,
                         GError **error) {
    if (!read_whole(g_getenv(launcher->rank), index) ||
        !read_whole(g_getenv(launcher->count), count) || *index >= *count)
        return disagree(launcher->rank, launcher->count, error);
    if (launcher == &SRUN && contradicts("SLURM_NTASKS", *count))
        return disagree("SLURM_NTASKS", launcher->count, error);
    read_whole(g_getenv(launcher->local_rank), card);
    return true;
}

/* A job array multiplies the launcher's tasks. */
static bool ask_array(uint64_t *index, uint64_t *count, GError **error) {
    uint64_t task;
    uint64_t tasks;
    uint64_t first = 0;
    if (!read_whole(g_getenv("SLURM_ARRAY_TASK_ID"), &task) ||
        !read_whole(g_getenv("SLURM_ARRAY_TASK_COUNT"), &tasks))
        return disagree("SLURM_ARRAY_TASK_ID", "SLURM_ARRAY_TASK_COUNT", error);
    read_whole(g_getenv("SLURM_ARRAY_TASK_MIN"), &first);
    if (task - first >= tasks || contradicts("SLURM_ARRAY_TASK_MAX", first + tasks - 1))
        return fail(
            error, ERROR_INPUT,
            "--shard auto needs a job array without gaps, such as --array=0-7; or give K/N");
    *index += (task - first) * *count;
    *count *= tasks;
    return true;
}

/* Without a launcher this process runs once, whatever number of tasks the job has room for. */
static bool ask_job(uint64_t *index, uint64_t *count, uint64_t *card, GError **error) {
    const Launcher *launcher = find_launcher();
    *count = 1;
    if (launcher && !ask_launcher(launcher, index, count, card, error))
        return false;
    if (g_getenv("SLURM_ARRAY_TASK_ID"))
        return ask_array(index, count, error);
    if (launcher || g_strcmp0(g_getenv("SLURM_NTASKS"), "1") == 0)
        return true;
    return fail(error, ERROR_INPUT,
                "--shard auto found no Slurm or Open MPI job that started this command on each "
                "task. Start it with srun, mpirun or a job array, or give K/N");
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
    if (placement->launched && !ask_job(&index, &count, &card, error))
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
