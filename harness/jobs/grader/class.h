/* Solutions that are compiled and checked together, on all cores. */
#pragma once

#include "harness/jobs/grader/checks.h"

typedef struct {
    const Source *source; /* borrowed; NULL for a file that could not be read */
    Solution *solution;   /* NULL if it cannot run */
    Verdict verdict;
} Entrant;

typedef struct {
    const Exercise *exercise;
    const Device *device;
    Progress progress; /* may be NULL */
    size_t count;
    Entrant entrants[];
} Class;

Class *class_new(const Exercise *exercise, const Device *device, size_t count, Progress progress);
void class_free(Class *class);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Class, class_free)

/* Compiles every source, for the card too if there is one. Fails only for the machine's sake. */
bool class_compile(Class *class, GError **error);

/* Counts one of `count` steps as progress. May be called from several threads. */
void class_step(const Class *class, const char *label, size_t *done, size_t count);

/* Checks every solution that runs, on the CPU. An earlier call's findings are dropped. */
void class_check(Class *class, const Suite *suite);

/* Runs those that have passed on the card too, if there is one. */
bool class_confirm(Class *class, const Suite *suite, GError **error);
