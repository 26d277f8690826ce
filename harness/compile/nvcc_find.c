#include "harness/compile/nvcc.h"

#include "harness/support/process.h"

#include <stdlib.h>

#define ADVICE "Install the CUDA toolkit or run 'make deps', or name an nvcc with --nvcc"

static char *search(void) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : ".");
    g_autofree char *fetched = g_build_filename(folder, "../.cuda/bin/nvcc", NULL);
    g_autofree char *installed = g_build_filename(folder, "../lib/sinescope/cuda/bin/nvcc", NULL);
    /* `make deps` fetches one only where the system's is missing or cannot compile. */
    const char *candidates[] = {fetched, installed, "nvcc", "/usr/local/cuda/bin/nvcc"};
    char *found = NULL;
    for (size_t i = 0; !found && i < G_N_ELEMENTS(candidates); i++)
        found = g_find_program_in_path(candidates[i]);
    return found;
}

/* nvcc adds these variables to every command line. A flag there would change the scoring kernels
 * too, and go unrecorded; only the choice of host compiler is harmless. */
static bool check_environment(GError **error) {
    static const char *const NAMES[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "PTXAS_FLAGS",
                                        "CUDAFE_FLAGS"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        const char *flags = g_getenv(NAMES[i]);
        if (flags &&
            !text_matches(
                flags,
                "^(\\s|--?(ccbin|compiler-bindir)[= ]+\\S+|--?allow-unsupported-compiler)*$"))
            return fail(error, ERROR_INPUT,
                        "%s is '%s', which would reach the reference too. Unset it, and give the "
                        "method its flags with --nvcc-flags",
                        NAMES[i], flags);
    }
    return true;
}

static char *runtime_version(const char *nvcc) {
    g_autofree char *folder = g_path_get_dirname(nvcc);
    g_autofree char *path = g_build_filename(folder, "../include/cuda_runtime_api.h", NULL);
    g_autofree char *header = NULL;
    const char *line = g_file_get_contents(path, &header, NULL, NULL)
                           ? strstr(header, "#define CUDART_VERSION")
                           : NULL;
    return line ? g_strndup(line, strcspn(line, "\n")) : g_strdup("");
}

Nvcc *nvcc_open(const char *path, GError **error) {
    if (!check_environment(error))
        return NULL;
    g_autofree char *found = path ? g_find_program_in_path(path) : search();
    if (!found && path)
        return fail_null(error, ERROR_MACHINE, "there is no nvcc at '%s'. " ADVICE, path);
    if (!found)
        return fail_null(error, ERROR_MACHINE, "nvcc was not found. " ADVICE);

    /* nvcc finds its parts beside the path that it was started by, so links to it are followed. A
     * wrapper such as ccache goes by the name of its link. */
    g_autoptr(Nvcc) nvcc = g_new0(Nvcc, 1);
    g_autofree char *target = realpath(found, NULL);
    nvcc->path =
        g_canonicalize_filename(target && g_str_has_suffix(target, "/nvcc") ? target : found, NULL);
    const char *argv[] = {nvcc->path, "--version", NULL};
    bool succeeded;
    g_autofree char *banner =
        process_run(&(Process){.argv = argv, .seconds = 60, .advice = ADVICE}, &succeeded, error);
    if (!banner)
        return NULL;
    const char *version = strstr(banner, ", V");
    if (!succeeded || !version)
        return fail_null(error, ERROR_MACHINE, "'%s' is not a working nvcc. " ADVICE, found);
    version += strlen(", V");
    nvcc->version = g_strndup(version, strspn(version, "0123456789."));
    nvcc->runtime = runtime_version(nvcc->path);
    return g_steal_pointer(&nvcc);
}

bool nvcc_knows(const Nvcc *nvcc, int arch) {
    const char *argv[] = {nvcc->path, "--list-gpu-code", NULL};
    bool succeeded;
    g_autofree char *list = process_run(&(Process){.argv = argv, .seconds = 60}, &succeeded, NULL);
    g_autofree char *line = g_strdup_printf("sm_%d\n", arch);
    return !succeeded || strstr(list, line);
}

void nvcc_free(Nvcc *nvcc) {
    if (!nvcc)
        return;
    g_free(nvcc->path);
    g_free(nvcc->version);
    g_free(nvcc->runtime);
    g_strfreev(nvcc->parts);
    g_free(nvcc);
}
