/* A program turns inputs into results, and is what a sweep measures. */
#pragma once

#include "harness/compile/method.h"
#include "harness/device/device.h"
#include "harness/support/parallel.h"
#include "reference/reference.h"
#include "reference/tile.h"

enum { OPEN_CAPACITY = 2 * TILE_POINTS };

/* Tiles to score, and room for the answers. */
typedef struct {
    const Tile *tiles;
    size_t count;
    TileScore *scores;     /* one for each tile */
    OpenPoint *open;       /* room for OPEN_CAPACITY, filled in any order */
    size_t open_count;     /* above OPEN_CAPACITY, some were lost: score fewer tiles at once */
    double device_seconds; /* the time on the GPU */
} Batch;

/* Each kind of program extends this struct by making it a first member. */
typedef struct Program Program;
struct Program {
    const char *backend;  /* for results: the device's name, "host" or "program" */
    const char *compiler; /* of host code; else NULL */
    const Method *method; /* borrowed */
    const Reference *reference;
    const char *caveat;          /* as in Module */
    const MethodSteps *steps;    /* likewise */
    const Device *device;        /* of CUDA from program_open; else NULL */
    Program *variants[VARIANTS]; /* those that program_variant has opened */

    /* Users' code on a device that checks no accesses has the same code on one that does, which it
     * owns; or else an interned string that says why it cannot. Both are NULL for other code. */
    Program *checker;
    const char *why_unchecked;

    /* Sets ys[i] to the result for xs[i], for any count. May run in several threads. */
    bool (*evaluate)(Program *program, const uint64_t *xs, uint64_t *ys, size_t count,
                     GError **error);
    size_t stride; /* how many inputs are best evaluated at once: a power of two, up to a tile */

    /* The same for the angles that it computes on the way. NULL unless the method has an angle. */
    bool (*angles)(Program *program, const uint64_t *xs, uint64_t *angles, size_t count,
                   GError **error);

    bool (*select)(Program *program, GError **error); /* what program_select adds; may be NULL */

    /* Evaluates and scores tiles where they are. NULL if the host must score them. */
    bool (*score)(Program *program, Batch *batch, GError **error);
    size_t min_tiles, max_tiles; /* for that: enough to keep the device busy; the most it takes */

    void (*release)(Program *program); /* what the kind added; may be NULL */
};

/* The program of any kind of method, with its checker. Fails as Device.load does. */
Program *program_open(const Device *device, const Method *method, GError **error);

/* The members that follow from the method and the module; `module` may be NULL. */
Program program_base(const Method *method, const Module *module);

void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* The program of the same method, as now selected, on one of its device's variants. It is borrowed.
 */
Program *program_variant(Program *program, unsigned index, GError **error);

/* Makes it, and its checker, the program of a method that differs only in its parameter's value,
 * and so in its unit. Does nothing unless the method has a parameter. */
bool program_select(Program *program, const Method *method, GError **error);
