/* A libcuda.so.1 with one card. Its kernels run on the CPU device of the program that loads it, so
 * that the GPU's side of sinescope can be tested without one. The environment describes it:
 *
 *     MOCK_CUDA_VERSION   of the driver, such as 12040
 *     MOCK_CUDA_ARCH      of the card, such as 90
 *     MOCK_CUDA_RESULT    the CUresult of every kernel, which then does not run
 *     MOCK_CUDA_CODE      the folder where mock_nvcc keeps the PTX of each cubin */
#include "harness/compile/ptx/module.h"
#include "harness/device/device.h"
#include "harness/device/gpu/driver.h"

#include <elf.h>
#include <stdlib.h>

enum { INVALID_IMAGE = 200, ILLEGAL_ADDRESS = 700 };

typedef struct {
    PtxModule *ptx;
    GData *variables; /* a Buffer for each that was asked for */
    GData *kernels;   /* Kernel */
} Code;

typedef struct {
    Code *code;
    const PtxFunction *function;
    Module *module;
} Kernel;

static Device *cpu;
static GHashTable *buffers; /* by address */
static int last_result;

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

int cuInit(G_GNUC_UNUSED unsigned flags) {
    if (!cpu) {
        cpu = device_open(&(DeviceChoice){.name = "cpu"}, NULL);
        buffers =
            g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)buffer_free);
    }
    return 0;
}

/* A card's fresh memory need not hold zeros. */
int cuMemAlloc_v2(DevicePointer *address, size_t size) {
    Buffer *buffer = buffer_new(cpu, NULL, size, NULL);
    *address = buffer->address;
    memset((void *)*address, 0xcd, size);
    g_hash_table_insert(buffers, &buffer->address, buffer);
    return size ? 0 : CUDA_INVALID_VALUE;
}

int cuMemFree_v2(DevicePointer address) {
    return g_hash_table_remove(buffers, &address) ? 0 : CUDA_INVALID_VALUE;
}

static int copy(void *to, const void *from, DevicePointer address, size_t size) {
    const Buffer *buffer = g_hash_table_lookup(buffers, &address);
    if (!buffer || size > buffer->size)
        return CUDA_INVALID_VALUE;
    memcpy(to, from, size);
    return 0;
}

int cuMemcpyHtoD_v2(DevicePointer to, const void *from, size_t size) {
    return copy((void *)to, from, to, size);
}

int cuMemcpyDtoH_v2(void *to, DevicePointer from, size_t size) {
    return copy(to, (const void *)from, from, size);
}

/* A cubin ends with one of its two tables of headers. */
int cuModuleLoadData(Handle *handle, const Elf64_Ehdr *cubin) {
    const size_t size = MAX(cubin->e_phoff + (size_t)cubin->e_phnum * cubin->e_phentsize,
                            cubin->e_shoff + (size_t)cubin->e_shnum * cubin->e_shentsize);
    g_autofree char *sum =
        g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)cubin, size);
    g_autofree char *path = g_build_filename(getenv("MOCK_CUDA_CODE"), sum, NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return INVALID_IMAGE;
    g_autoptr(GError) error = NULL;
    *handle = g_memdup2(&(Code){.ptx = ptx_parse(text, &error)}, sizeof(Code));
    g_assert_no_error(error);
    return 0;
}

int cuModuleUnload(Code *code) {
    g_datalist_clear(&code->kernels);
    g_datalist_clear(&code->variables);
    ptx_module_free(code->ptx);
    g_free(code);
    return 0;
}

int cuModuleGetGlobal_v2(DevicePointer *address, size_t *size, Code *code, const char *name) {
    for (guint i = 0; i < code->ptx->variables->len; i++) {
        const PtxVariable *variable = code->ptx->variables->pdata[i];
        if (!g_str_equal(variable->name, name))
            continue;
        if (!g_datalist_get_data(&code->variables, name)) {
            cuMemAlloc_v2(address, variable->size);
            g_datalist_set_data(&code->variables, name, g_hash_table_lookup(buffers, address));
        }
        *address = ((const Buffer *)g_datalist_get_data(&code->variables, name))->address;
        *size = variable->size;
        return 0;
    }
    return CUDA_NOT_FOUND;
}

static void kernel_free(void *kernel) {
    module_free(((Kernel *)kernel)->module);
    g_free(kernel);
}

int cuModuleGetFunction(Handle *handle, Code *code, const char *name) {
    if (!g_datalist_get_data(&code->kernels, name)) {
        const Kernel kernel = {code, ptx_function(code->ptx, name), NULL};
        if (!kernel.function)
            return CUDA_NOT_FOUND;
        g_datalist_set_data_full(&code->kernels, name, g_memdup2(&kernel, sizeof kernel),
                                 kernel_free);
    }
    *handle = g_datalist_get_data(&code->kernels, name);
    return 0;
}

static void lend_variable(GQuark name, void *data, void *variables) {
    const Buffer *buffer = data;
    const LentVariable variable = {g_quark_to_string(name), (void *)buffer->address, buffer->size};
    g_array_append_val(variables, variable);
}

static gboolean holds(G_GNUC_UNUSED void *key, void *data, void *address) {
    const Buffer *buffer = data;
    return *(DevicePointer *)address - buffer->address <= buffer->size;
}

/* A parameter that holds an address within a buffer is taken for a pointer. */
int cuLaunchKernel(Kernel *kernel, unsigned columns, unsigned rows, unsigned layers, unsigned width,
                   unsigned height, unsigned depth, unsigned shared, G_GNUC_UNUSED Handle stream,
                   void **values, G_GNUC_UNUSED void **extra) {
    if ((last_result = setting("MOCK_CUDA_RESULT")))
        return last_result == CUDA_LAUNCH_OUT_OF_RESOURCES ? last_result : 0;
    if (strstr(kernel->code->ptx->text, "vprintf"))
        g_print("the card's printf\n");
    const PtxFunction *function = kernel->function;
    g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(LentVariable));
    g_datalist_foreach(&kernel->code->variables, lend_variable, variables);
    Launch launch = {function->name,
                     columns * rows * layers,
                     width * height * depth,
                     .grid = {columns, rows, layers},
                     .block = {width, height, depth},
                     .dynamic_shared = shared,
                     .variables = (LentVariable *)variables->data,
                     .variable_count = variables->len,
                     .fuel = UINT64_C(1) << 34};
    for (guint i = 0; i < function->parameters->len; i++) {
        const PtxVariable *parameter = function->parameters->pdata[i];
        const Buffer *buffer =
            parameter->size == 8 ? g_hash_table_find(buffers, holds, values[i]) : NULL;
        launch.arguments[i] =
            buffer ? BY_BUFFER(buffer)
                   : (KernelArgument){PASS_VALUE, "value", values[i], .size = parameter->size};
        if (buffer)
            launch.arguments[i].offset = *(DevicePointer *)values[i] - buffer->address;
    }
    g_autoptr(GError) error = NULL;
    if (!kernel->module)
        kernel->module = cpu->load(
            cpu, &(ModuleSource){kernel->code->ptx->text, .entry = function->name}, &error);
    if (!kernel->module || !cpu->launch(kernel->module, &launch, &error)) {
        g_printerr("mock card, in %s: %s\n", function->name, error->message);
        last_result = ILLEGAL_ADDRESS;
    }
    return 0;
}

int cuEventQuery(G_GNUC_UNUSED Handle event) {
    return last_result;
}

/* Every launch seems to take a second. */
int cuEventElapsedTime(float *milliseconds, G_GNUC_UNUSED Handle start, G_GNUC_UNUSED Handle end) {
    *milliseconds = 1000;
    return 0;
}

int mock_success(void) {
    return 0;
}

/* Every other call succeeds and does nothing. */
#define OTHERWISE(member, symbol, ...)                                                             \
    ".ifndef " #symbol "\n.globl " #symbol "\n.set " #symbol ", mock_success\n.endif\n"
__asm__(DRIVER_CALLS(OTHERWISE));
