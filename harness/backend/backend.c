#include "harness/backend/backend.h"

#include "harness/cpu/cpu.h"
#include "harness/gpu/gpu.h"

/* A card that fails is reported: the CPU in its place would only seem slow. */
static Backend *open_gpu(const BackendChoice *choice, const Nvcc *nvcc, bool or_cpu,
                         GError **error) {
    g_autoptr(GError) failure = NULL;
    bool present = false;
    Backend *backend = gpu_open(nvcc, choice->arch, choice->card, &present, &failure);
    if (backend)
        return backend;
    if (!or_cpu || failure->code != ERROR_UNSUPPORTED)
        return fail_null(error, failure->code, "%s; --backend cpu runs without the GPU",
                         failure->message);
    backend = cpu_open(choice->arch);
    backend->why_not_gpu = present ? g_strdup(failure->message) : NULL;
    return backend;
}

Backend *backend_open(const BackendChoice *choice, GError **error) {
    const char *name = choice->name ? choice->name : "auto";
    if (!g_strv_contains((const char *const[]){"auto", "gpu", "cpu", NULL}, name))
        return fail_null(error, ERROR_INPUT, "--backend is auto, gpu or cpu, not '%s'", name);
    g_autoptr(Nvcc) nvcc = nvcc_open(choice->nvcc, error);
    if (!nvcc)
        return NULL;
    Backend *backend = g_str_equal(name, "cpu")
                           ? cpu_open(choice->arch)
                           : open_gpu(choice, nvcc, g_str_equal(name, "auto"), error);
    if (backend)
        backend->nvcc = g_steal_pointer(&nvcc);
    return backend;
}

void backend_free(Backend *backend) {
    if (!backend)
        return;
    backend->release(backend);
    g_free(backend->device);
    g_free(backend->driver);
    g_free(backend->why_not_gpu);
    nvcc_free(backend->nvcc);
    g_free(backend);
}

bool backend_is_gpu(const Backend *backend) {
    return g_str_equal(backend->name, "gpu");
}

bool backend_has_table_kind(const Backend *backend, const Method *method) {
    return method->table_kind == TABLE_ARRAY || backend_is_gpu(backend);
}

void backend_prepare_all(const Backend *backend, const GPtrArray *methods, Progress progress) {
    guint done = 0;
#pragma omp parallel for schedule(dynamic)
    for (guint i = 0; i < methods->len; i++) {
        backend->prepare(backend, methods->pdata[i], NULL);
#pragma omp critical(prepared)
        if (progress)
            progress("compiling", (double)++done / methods->len);
    }
}

void program_init(Program *program, const Backend *backend, const Method *method) {
    program->backend = backend;
    program->method = method;
    program->reference = reference_for(method->target);
}

void program_free(Program *program) {
    if (!program)
        return;
    program->release(program);
    g_free(program->caveat);
    g_free(program);
}
