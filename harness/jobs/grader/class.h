/* Solutions that are compiled and checked together, on all cores. */
#pragma once

#include "harness/jobs/grader/checks/checks.h"

typedef struct {
    const Source *source; /* borrowed; NULL for a file that could not be read */
    Solution *solution;   /* on the device's checker; NULL if it cannot run */
    Verdict verdict;
    bool unconfirmed; /* it passed, but other code in its file cannot be built for the device */
} Entrant;

typedef struct {
    const Exercise *exercise;
    const Device *device;
    bool own;           /* they are the exercise's own, and get no score */
    Progress progress;  /* may be NULL */
    const Suite *suite; /* borrowed: the one that they were last checked against */
    size_t count;
    Entrant submissions[];
} Class;

Class *class_new(const Exercise *exercise, const Device *device, bool own, size_t count,
                 Progress progress);
void class_free(Class *class);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Class, class_free)

/* Compiles every source. Fails only for the machine's sake. */
bool class_compile(Class *class, GError **error);

/* Checks every solution that runs, with each access checked. An earlier call's findings are
 * dropped. Fails only for the machine's sake. */
bool class_check(Class *class, const Suite *suite, GError **error);

/* Runs those that have passed on the device itself, unless it has just checked them. */
bool class_confirm(Class *class, GError **error);
