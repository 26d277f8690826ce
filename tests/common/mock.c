#include "tests/common/mock.h"

/* The cache is one of its own, so that every cubin in it has passed through mock_nvcc. */
GStrv mock_environment(MockCard card, const char *folder) {
    GStrv env = g_new0(char *, 7);
    env[0] = g_strconcat("LD_LIBRARY_PATH=", folder, ":", g_getenv("LD_LIBRARY_PATH"), NULL);
    env[1] = g_strconcat("MOCK_CUDA_VERSION=", card.version, NULL);
    env[2] = g_strconcat("MOCK_CUDA_ARCH=", card.arch, NULL);
    env[3] = g_strconcat("MOCK_CUDA_RESULT=", card.result, NULL);
    env[4] = g_strconcat("MOCK_CUDA_CODE=", folder, "/cache/code", NULL);
    env[5] = g_strconcat("SINESCOPE_CACHE=", folder, "/cache", NULL);
    return env;
}

Run *run_on_mock(MockCard card, const char *const *args) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self);
    g_autofree char *program = g_build_filename(folder, "sinescope", NULL);
    g_autofree char *nvcc = g_canonicalize_filename("tests/gpu/mock_nvcc", NULL);
    g_auto(GStrv) env = mock_environment(card, folder);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)args);
    g_strv_builder_add_many(builder, "--nvcc", nvcc, NULL);
    g_auto(GStrv) all = g_strv_builder_end(builder);
    return run_program(
        &(Invocation){program, (const char *const *)all, .env = (const char *const *)env});
}
