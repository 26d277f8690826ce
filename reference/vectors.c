#include "reference/vectors.h"

#include <stdlib.h>
#include <string.h>

const char *const VECTOR_NAMES[VECTORS_COUNT] = {"portable", "avx2", "avx512"};

static VectorLevel processor_level(void) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return VECTORS_PORTABLE;
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512vl"))
        return VECTORS_AVX2;
    return VECTORS_AVX512;
#else
    return VECTORS_PORTABLE;
#endif
}

VectorLevel vector_cap(void) {
    const char *name = getenv(VECTORS_VARIABLE);
    if (!name || !*name)
        return VECTORS_COUNT - 1;
    VectorLevel level = VECTORS_PORTABLE;
    while (level < VECTORS_COUNT && strcmp(name, VECTOR_NAMES[level]) != 0)
        level++;
    return level;
}

VectorLevel vector_level(void) {
    const VectorLevel best = processor_level();
    const VectorLevel cap = vector_cap();
    return cap < best ? cap : best;
}
