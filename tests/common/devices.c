#include "tests/common/devices.h"

#include "harness/compile/join.h"
#include "harness/support/numbers.h"

const Device *fixture_device(const char *name) {
    static GData *opened;
    if (g_str_equal(name, "gpu"))
        g_assert_true(g_str_has_prefix(g_test_get_path(), "/gpu/"));
    if (!g_datalist_get_data(&opened, name)) {
        g_autoptr(GError) error = NULL;
        g_datalist_set_data(&opened, name, device_open(&(DeviceChoice){.name = name}, &error));
        if (g_error_matches(error, SINESCOPE_ERROR, ERROR_UNSUPPORTED)) {
            g_test_skip("needs a GPU");
            return NULL;
        }
        g_assert_no_error(error);
    }
    return g_datalist_get_data(&opened, name);
}

Range fixture_range(const char *text, const Type *type) {
    g_autoptr(GError) error = NULL;
    Range range = {0, 0};
    range_parse(text, type, &range, &error);
    g_assert_no_error(error);
    return range;
}

SweepRecord *fixture_sweep(const Device *device, const Method *method,
                           const SweepRequest *request) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Program) program = expression_program(device, method, &error);
    g_assert_no_error(error);
    SweepRecord *record = sweep_run(program, request, &error);
    g_assert_no_error(error);
    return record;
}

uint64_t fixture_bits(const char *text, const Type *type) {
    g_autoptr(GError) error = NULL;
    uint64_t bits = 0;
    number_parse_bits(text, type, &bits, &error);
    g_assert_no_error(error);
    return bits;
}

GBytes *fixture_cubin(const Method *method, const char *file, int arch) {
    const Nvcc *nvcc = fixture_device("cpu")->nvcc;
    g_autoptr(GError) error = NULL;
    g_autoptr(PtxModule) own = method_compile(method, nvcc, arch, NULL, &error);
    g_autofree char *wrap = own ? wrap_ptx(nvcc, method->target, file, arch, &error) : NULL;
    g_autofree char *joined = wrap ? join_ptx(own, wrap, &error) : NULL;
    GBytes *cubin = joined ? nvcc_cubin(nvcc, joined, own->options, arch, &error) : NULL;
    g_assert_no_error(error);
    return cubin;
}

Module *fixture_module(const char *ptx, const char *symbol, GError **error) {
    const Device *cpu = fixture_device("cpu");
    return cpu->load(cpu, &(ModuleSource){ptx, .entry = symbol}, error);
}

Device *fixture_toolkit(const char *name, int arch) {
    const char *folder = g_getenv("SINESCOPE_TOOLKITS");
    g_autofree char *path = g_build_filename(folder ? folder : "", name, "bin/nvcc", NULL);
    if (!folder || !g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_test_skip("needs the compilers of 'make test-toolkits'");
        return NULL;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Device) device = device_open(&(DeviceChoice){"cpu", path, .arch = arch}, &error);
    g_assert_no_error(error);
    g_free(nvcc_ptx(device->nvcc, &(Compilation){.source = "", .arch = arch}, &error));
    if (g_error_matches(error, SINESCOPE_ERROR, ERROR_MACHINE)) {
        g_test_skip("this nvcc cannot work on this machine");
        return NULL;
    }
    g_assert_no_error(error);
    return g_steal_pointer(&device);
}
