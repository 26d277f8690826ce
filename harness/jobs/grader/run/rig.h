/* A solution on a device, ready to be run. */
#pragma once

#include "harness/jobs/grader/run/solution.h"

/* What a run starts from, beside its angles. */
typedef struct {
    bool through_host; /* the host code is called, and the rest is up to that */
    Shape grid, block; /* as in Kernel */
    size_t dynamic_shared;
    const double *entries; /* of the table; NULL if there is none to fill */
    GHashTable *variables; /* the others, as in HostEvent; NULL for their first values */
    bool slack;            /* the arrays go on past n */
    bool count_writes;
    bool large; /* a thread may have many elements, and races are spot-checked, as in Launch */
} Setup;

typedef struct {
    const Solution *solution;
    const Device *device;
    Module *module; /* of the graded kernel; NULL until that is wanted */
    size_t padding; /* bytes before the table's first entry, and at least as many after its last */
} Rig;

/* Loads the graded kernel. A `padded` table has zeros on both sides, so that a read out of bounds
 * goes unnoticed as it would on a card. Zero hides best: it is the sine of a full turn. */
Rig *rig_new(const Solution *solution, const Device *device, bool padded, GError **error);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

/* Fills the variables, which a card does not forget between launches, and gives what to launch. */
bool rig_prepare(const Rig *rig, const Setup *setup, Kernel *kernel, GError **error);
