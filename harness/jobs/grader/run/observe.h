/* Runs a solution in every way that the checks ask about. Nothing is judged here. */
#pragma once

#include "harness/jobs/grader/run/observation.h"
#include "harness/jobs/grader/run/usage.h"

/* The exercise's own n; three that leave the last block part full; one past them all; and one that
 * is too many for a 16-bit index and for 1024 blocks of 256. */
enum { SIZES = 6, LARGE = SIZES - 1, LARGE_N = 262147 };

/* A run that was not made is NULL. */
struct Observations {
    const Solution *solution;
    GPtrArray *runs; /* owns all that are named below */

    /* The host code: a launcher at each size, until one goes wrong; any other, once. */
    const Observation *hosted[SIZES];
    const HostEvent *launch; /* the first one's main launch, if that ran */
    double *given;           /* the table as the solution made it; NULL if that is left to us */
    bool given_is_off;       /* by more than table-error */

    /* The kernel. Its tests go on with padding and slack once they have shown a need for those, and
     * have the right table if the given one is off, so that one mistake does not hide the rest. */
    GError *refusal; /* why it could not be loaded */
    Rig *rig;
    Setup setup;
    double *right;    /* the exercise's entries */
    GPtrArray *tests; /* the runs whose faults are the kernel's own, the plainest first */
    const Observation *tiers[TIER_COUNT], *sizes[SIZES];
    const Observation *with_given[TIER_COUNT]; /* the tiers with a table that is off */
    const Observation *plain, *scrambled; /* angles near entries, before and after scramble_entry */
    const Observation *counted;           /* which counts each thread's writes */
    const Observation *own_grid,
        *full_grid;                      /* in a model of the host's grid, and with blocks enough */
    uint32_t own_blocks;                 /* along x, in that model */
    const Observation *card[TIER_COUNT]; /* the tiers again, by observe_card */
    Usage usage;

    const char *caveat;               /* as in Module */
    Observations *variants[VARIANTS]; /* with a caveat, the same on each of the device's */
};

/* The device must check accesses. Fails only for the machine's sake; may run in several threads. */
Observations *observe(const Solution *solution, const Device *device, const Suite *suite,
                      GError **error);
void observations_free(Observations *seen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Observations, observations_free)

/* Adds runs on a device that checks nothing, for a solution that has passed. Fails with ERROR_FAULT
 * if they do not end, which leaves a card unusable. */
bool observe_card(Observations *seen, const Device *device, GError **error);

/* Another number for an entry of the table. Equal magnitudes stay equal and signs stay, so every
 * symmetry of the sine does; so do 0 and 1. */
double scramble_entry(const Exercise *exercise, double entry);
