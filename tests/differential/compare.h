/* Runs cases on two backends, and prints each one that does not give the same bits on both. */
#pragma once

#include "harness/device/program.h"
#include "tests/differential/recording.h"

typedef struct {
    Device *gpu; /* NULL: cases run on the CPU, and are compared if recorded */
    Device *cpu;
    /* How methods get there: expression_build and expression_program, but for the tests' own test.
     */
    bool (*build)(const Device *device, const Method *method, const char *kernels, GError **error);
    Program *(*open)(const Device *device, const Method *method, GError **error);
    Recording *recording; /* takes the GPU's answers, or stands in for it; may be NULL */
} DevicePair;

typedef struct {
    unsigned compared; /* cases that ran on both, or were replayed */
    unsigned failed;   /* cases that differ without a caveat, or that a backend did not run */
    unsigned caveats;  /* groups that have a caveat */
    unsigned excused;  /* cases that differ, and have a caveat of their own */
} Outcome;

/* An empty list of groups. Each group is compiled as one method. */
GPtrArray *groups_new(void);

/* Adds those of the cases that the backends' architecture has, `size` to a group. Everything is
 * borrowed. */
void groups_add(GPtrArray *groups, const DevicePair *pair, const GPtrArray *cases,
                const char *flags, unsigned size);

/* Compares all groups. One that is refused, or differs and has a caveat, is split to find the cases
 * at fault. */
Outcome groups_compare(GPtrArray *groups);
