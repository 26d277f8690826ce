/* Comparisons for qsort and g_array_sort. */
#pragma once

#include <stdint.h>
#include <string.h>

static inline int order_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static inline int order_bits(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static inline int order_strings(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}
