/* Where methods run. Nothing above this interface knows whether that is a GPU or the CPU. */
#pragma once

#include "harness/compile/nvcc.h"
#include "reference/reference.h"
#include "reference/tile.h"

typedef struct Device Device;
typedef struct Program Program;

/* Told how far some work has come, from 0 to 1. */
typedef void (*Progress)(const char *label, double fraction);

enum { OPEN_CAPACITY = 2 * TILE_POINTS };

/* Tiles to score, and room for the answers. */
typedef struct {
    const Tile *tiles;
    size_t count;
    TileScore *scores;     /* one for each tile */
    OpenPoint *open;       /* room for OPEN_CAPACITY, filled in any order */
    size_t open_count;     /* above OPEN_CAPACITY, some were lost: score fewer tiles at once */
    double device_seconds; /* the time on the GPU; 0 on the CPU */
} Batch;

/* A method that is ready to run. A backend extends this struct by making it a first member. */
struct Program {
    const Device *device;
    const Method *method; /* borrowed */
    const Reference *reference;
    char *caveat; /* why these bits might not be a GPU's, as a sentence; else NULL */

    /* Sets ys[i] to the result for xs[i], for any count. */
    bool (*evaluate)(Program *program, const uint64_t *xs, uint64_t *ys, size_t count,
                     GError **error);
    /* Evaluates and scores at most backend->max_tiles tiles. */
    bool (*score)(Program *program, Batch *batch, GError **error);
    /* Releases what the backend added; program_free does the rest. */
    void (*release)(Program *program);
};

/* A backend extends this struct by making it a first member. */
struct Device {
    const char *name;  /* "gpu" or "cpu" */
    char *model;       /* the model of the card or processor */
    char *driver;      /* NULL on the CPU */
    char *why_not_gpu; /* where a card is there and was passed over; else NULL */
    Nvcc *nvcc;
    int arch;         /* what methods are compiled for: 90 for sm_90 */
    size_t min_tiles; /* a batch that keeps the device busy */
    size_t max_tiles;

    /* Does the slow part of `load` and leaves it in the cache. May run in several threads. */
    bool (*prepare)(const Device *device, const Method *method, GError **error);
    /* Makes a method ready, its table filled. Fails with ERROR_UNSUPPORTED if this backend cannot
     * run it exactly. */
    Program *(*load)(const Device *device, const Method *method, GError **error);
    /* Releases what the backend added; device_free does the rest. */
    void (*release)(Device *device);
};

typedef struct {
    const char *name; /* "gpu", "cpu", or "auto" (also NULL): the GPU if there is one */
    const char *nvcc; /* a path, or NULL to search */
    int arch;         /* 0: the card's own, and sm_90 on the CPU */
    unsigned card;    /* which GPU, counted round and round those that are visible */
} DeviceChoice;

Device *device_open(const DeviceChoice *choice, GError **error);
void device_free(Device *device);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Device, device_free)

bool device_is_gpu(const Device *device);

/* Whether the backend has the method's kind of table, if any: textures need a GPU. */
bool device_has_table_kind(const Device *device, const Method *method);

/* Prepares methods on all cores. Any failure is left for `load` to report. */
void device_prepare_all(const Device *device, const GPtrArray *methods, Progress progress);

/* Fills the members of a new Program that every backend sets alike. */
void program_init(Program *program, const Device *device, const Method *method);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)
