/* The PTX of kernels.cu, whose kernels all take (const int *in, float *out, int n). */
#pragma once

#include "harness/compile/nvcc.h"
#include "tests/common/fixtures.h"

static inline char *kernels_ptx(int arch, const char *flags) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Nvcc) nvcc = nvcc_open(NULL, &error);
    g_assert_no_error(error);
    g_autofree char *source = fixture_read("tests/cpu/kernels.cu");
    char *ptx =
        nvcc_ptx(nvcc, &(Compilation){.source = source, .flags = flags, .arch = arch}, &error);
    g_assert_no_error(error);
    return ptx;
}
