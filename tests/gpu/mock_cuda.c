/* A libcuda.so.1 with one card that runs nothing. The environment describes it:
 *
 *     MOCK_CUDA_VERSION   of the driver, such as 12040
 *     MOCK_CUDA_ARCH      of the card, such as 90
 *     MOCK_CUDA_RESULT    the CUresult of every kernel */
#include "harness/device/gpu/driver.h"

#include <stdlib.h>

static int setting(const char *name) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : 0;
}

int cuDriverGetVersion(int *version) {
    *version = setting("MOCK_CUDA_VERSION");
    return 0;
}

int cuDeviceGetName(char *name, int size, G_GNUC_UNUSED int device) {
    g_strlcpy(name, "Mock card", (gsize)size);
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, G_GNUC_UNUSED int device) {
    const int arch = setting("MOCK_CUDA_ARCH");
    *value = attribute == ATTRIBUTE_MAJOR   ? arch / 10
             : attribute == ATTRIBUTE_MINOR ? arch % 10
                                            : 1;
    return 0;
}

int cuModuleGetFunction(Handle *kernel, G_GNUC_UNUSED Handle module, const char *name) {
    *kernel = (Handle)name;
    return 0;
}

int cuEventQuery(G_GNUC_UNUSED Handle event) {
    return setting("MOCK_CUDA_RESULT");
}

int mock_success(void) {
    return 0;
}

/* Every other call succeeds and does nothing. */
#define OTHERWISE(member, symbol, ...)                                                             \
    ".ifndef " #symbol "\n.globl " #symbol "\n.set " #symbol ", mock_success\n.endif\n"
__asm__(DRIVER_CALLS(OTHERWISE));
