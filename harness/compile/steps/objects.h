/* The pieces of memory that translated code can reach. An object's number is its place in one
 * array, which the routines of a translation share; number 0 is no object. */
#pragma once

#include "harness/compile/steps/code.h"

typedef enum {
    STORAGE_NONE,
    STORAGE_GLOBAL,
    STORAGE_CONSTANT,
    STORAGE_SHARED,
    STORAGE_DYNAMIC,  /* extern __shared__, whose size the launch gives */
    STORAGE_THREAD,   /* a function's locals, or a call's parameter */
    STORAGE_ARGUMENT, /* a kernel's parameter */
    STORAGE_BUFFER,   /* what the argument before it points to */
    STORAGE_TEXTURE,  /* the texels of the one texture */
    STORAGES
} Storage;

typedef struct {
    Storage storage;
    const PtxVariable *variable; /* NULL for a buffer or a texture */
    uint64_t size;               /* 0 where the launch gives it */
    bool exposed;                /* the code can hold its address */
    bool written;                /* possibly */
    unsigned touches, widths;    /* of its accesses: a bit for each TouchKind, and for each width */
    unsigned grain, offset;      /* as in Region */
} Object;

static inline Object *object_at(const GArray *objects, unsigned number) {
    return &g_array_index(objects, Object, number);
}

GArray *objects_new(void);

enum { MEMBER_LIMIT = 16 };

/* Adds a kernel's parameters, which must come first, each followed by its buffer. Then come such
 * pairs for as many pointers as its structs could hold, up to MEMBER_LIMIT. */
bool objects_add_parameters(GArray *objects, const PtxFunction *kernel, GError **error);

static inline unsigned argument_object(size_t parameter) {
    return 1 + 2 * (unsigned)parameter;
}

/* The number of a variable's object, or 0. */
unsigned objects_find(const GArray *objects, const PtxVariable *variable);

/* The same, adding it and all that its initial value points to. Gives 0 past a limit. */
unsigned objects_add(GArray *objects, const PtxVariable *variable, GError **error);

/* The number of the texture's object, which is added at its first use. Gives 0 past a limit. */
unsigned objects_add_texture(GArray *objects, GError **error);

/* Where the code believes the object to be. */
uint64_t object_address(const GArray *objects, unsigned number);

bool object_is_writable(const Object *object);
bool object_is_shared(const Object *object);
bool object_can_race(const Object *object); /* it is shared or global memory */

/* Sets each access's object to the one that its pointer was derived from, where that can be told.
 * Marks the objects that are written, and finds their grains and touches. An access in the
 * wrong state space becomes a fault. */
void objects_trace(GArray *objects, Code *code);

/* Gives the objects of threads their offsets, once all code is traced. */
void objects_lay_out(GArray *objects);
size_t objects_locals_size(const GArray *objects);

/* Whether an access could be part of a race, within a launch or with other work. */
bool access_is_watched(const GArray *objects, const Code *code, const Step *access);

/* A method's function, as it runs. */
typedef struct MethodSteps {
    const PtxModule *ptx;
    const Code *code;
    const GArray *objects;
    const GPtrArray *values; /* for each object in global or constant memory, its bytes */
} MethodSteps;
