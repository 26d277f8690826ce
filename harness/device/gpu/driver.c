#include "harness/device/gpu/driver.h"

#include <dlfcn.h>

Driver cuda;

bool driver_load(GError **error) {
    static const struct {
        const char *symbol;
        size_t offset;
    } CALLS[] = {
#define DRIVER_ROW(member, symbol, ...) {#symbol, offsetof(Driver, member)},
        DRIVER_CALLS(DRIVER_ROW)
#undef DRIVER_ROW
    };

    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library) {
        const char *reason = dlerror();
        if (g_str_has_prefix(reason, "libcuda.so.1: cannot open shared object file: No such"))
            return fail(error, ERROR_UNSUPPORTED,
                        "this machine has no NVIDIA driver; CUDA 13 needs release 580 or later");
        return fail(error, ERROR_MACHINE, "the NVIDIA driver cannot be loaded: %s", reason);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(CALLS); i++) {
        void *function = dlsym(library, CALLS[i].symbol);
        if (!function)
            return fail(error, ERROR_MACHINE, "the NVIDIA driver lacks %s; update it",
                        CALLS[i].symbol);
        G_STRUCT_MEMBER(void *, &cuda, CALLS[i].offset) = function;
    }
    const int result = cuda.init(0);
    if (result == CUDA_NO_DEVICE || result == CUDA_STUB_LIBRARY)
        return fail(error, ERROR_UNSUPPORTED,
                    "the NVIDIA driver finds no GPU; see nvidia-smi and CUDA_VISIBLE_DEVICES");
    return driver_check(result, "start", error);
}

bool driver_check(int result, const char *action, GError **error) {
    if (result == 0)
        return true;
    const char *text = NULL;
    if (cuda.error_text(result, &text) != 0 || !text)
        text = "unknown error";
    if (result == CUDA_LAUNCH_TIMEOUT)
        return fail(error, ERROR_FAULT,
                    "the code ran until the display's watchdog stopped it: an infinite loop?");
    /* An illegal address; an assertion; a stack, instruction, alignment or jump fault; a trap. */
    if (result == 700 || result == 710 || (result >= 714 && result <= 719))
        return fail(error, ERROR_FAULT, "the code faulted on the GPU: %s (CUDA error %d)", text,
                    result);
    return fail(error, ERROR_MACHINE,
                "the NVIDIA driver failed to %s: %s (CUDA error %d). See whether nvidia-smi works",
                action, text, result);
}

int driver_cuda_major(void) {
    int version = 0;
    cuda.version(&version);
    return version / 1000;
}

char *driver_describe(void) {
    int version = 0;
    cuda.version(&version);
    g_autofree char *release = NULL;
    if (g_file_get_contents("/sys/module/nvidia/version", &release, NULL, NULL))
        return g_strdup_printf("%s (CUDA %d.%d)", g_strstrip(release), version / 1000,
                               version % 1000 / 10);
    return g_strdup_printf("CUDA %d.%d", version / 1000, version % 1000 / 10);
}
