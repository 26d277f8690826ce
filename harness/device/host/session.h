/* What the files of host/ share. */
#pragma once

#include "harness/device/host/child.h"
#include "harness/device/host/host.h"

struct HostProgram {
    int file; /* the linked program, in memory */
    PtxModule *ptx;
    GStrv options; /* for ptxas */
    int arch;
    GMutex lock;
    GBytes *cubin;       /* NULL until it is needed */
    GHashTable *modules; /* by device and kernel */
};

/* A kernel's module, which is loaded once and belongs to the program. */
Module *program_module(HostProgram *program, const Device *device, const char *kernel,
                       GError **error);

/* The registers that each thread of a kernel takes, on the card that the program was built for. */
unsigned program_registers(HostProgram *program, const Nvcc *nvcc, const char *kernel,
                           GError **error);

/* The work that one run is given: its calls, the bytes that its events keep, the bytes that it
 * copies, sets or allocates, and what its kernels do, as in Launch.work. */
enum { CALL_BUDGET = 200000, KEPT_BUDGET = 64 << 20 };
#define COPY_BUDGET (INT64_C(32) << 30)
#define WORK_BUDGET (INT64_C(1) << 34)
#define TOO_MUCH_WORK "its kernels do more work than sinescope simulates"

/* Whether it lies where device memory is given its addresses, in use or not. */
static inline bool is_device_address(uint64_t address) {
    return address >= DEVICE_BASE && address < DEVICE_BASE + DEVICE_SPAN;
}

typedef enum {
    CODE_SUCCESS,
#define CODE(name, number, text) CODE_##name = (number),
    CUDA_ERRORS(CODE)
#undef CODE
} Code;

/* A part of the arena. */
typedef struct {
    MemoryKind kind;
    uint64_t address; /* as the program knows it */
    size_t start, size;
    const char *name; /* for faults; may be NULL */
    bool lasting;     /* a variable, or one of the entry's buffers */

    size_t filled;             /* as in HostArgument, from its start */
    const PtxFunction *kernel; /* the last that was given it, or NULL */

    const PtxVariable *variable; /* or NULL */
    uint64_t shadow;             /* the address by which host code names the variable */
    GBytes *seen;                /* the variable, when it was last recorded */
} Allocation;

/* For each stream, the number of the last piece of its work that something comes after. */
typedef struct {
    uint32_t after[STREAMS];
} Clock;

/* One run. Nothing in a request is trusted. */
typedef struct {
    HostProgram *program;
    const Device *device;
    const HostCall *call;
    HostTrace *trace;
    Child child;
    GError *failure; /* of the machine */

    uint64_t view, window; /* the arena's two addresses in the child; 0 until it has started */
    GArray *allocations;   /* Allocation, in the arena's order; the lasting ones come first */
    uint64_t next_address;
    bool was_reset;       /* so the variables are to start afresh at their next use */
    GHashTable *kernels;  /* a stub's address to its PtxFunction */
    GHashTable *unknown;  /* the addresses of symbols that could not be modelled */
    bool stored_pointers; /* as in Launch, by any so far */
    Code sticky;
    bool sticky_told;
    size_t kept, input_read;
    bool input_ended, child_copies;
    int64_t bytes, work;   /* what is left of COPY_BUDGET and WORK_BUDGET */
    GHashTable *recorded;  /* the digests of the trace's events */
    GHashTable *variables; /* as in HostEvent; NULL until they are first needed */
    bool variables_fresh;  /* no memory has changed since */

    GPtrArray *queue; /* queue.c's Work, in the order of calling */
    uint32_t queued;  /* pieces of it so far */
    Clock host, streams[STREAMS];
    GHashTable *event_clocks; /* by the handle of a cudaEvent_t */
    GHashTable *repeats;      /* the digest of work that would change nothing now, to its extents */

    Request request;
    Reply reply;
    HostEvent event; /* what the request will be recorded as */
} Session;

/* run.c. These give the request's code, so that an answer can end with them. */

/* Ends the run, unless it has been. */
Code session_end(Session *session, int ending, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Records session->event as an error. */
Code session_refuse(Session *session, Code code, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Records an event as this kind, unless it is a repeat. */
void session_record(Session *session, HostEvent *event, int kind);
/* Takes from COPY_BUDGET. False means that this has ended the run. */
bool session_spend(Session *session, size_t bytes);

/* A copy that lasts as long as the trace. */
const char *session_keep(Session *session, const char *text);

/* memory.c */

/* Lays out the variables and the entry's buffers. */
void memory_start(Session *session);
/* Gives the caller the buffers, and the trace the variables. */
void memory_finish(Session *session);

/* The allocation that holds an address or ends at it, or NULL. */
Allocation *memory_find(const Session *session, uint64_t address);
uint8_t *memory_bytes(const Session *session, const Allocation *allocation);

/* Whether host code can touch it. */
bool memory_is_visible(const Session *session, const Allocation *allocation);
/* To be called whenever any of it may have changed. */
void memory_changed(Session *session);
/* Tells the launches so far that an allocation's first bytes were fetched, but for those of the
 * kernel with this symbol, which may be NULL. */
void memory_fetch(Session *session, const Allocation *allocation, size_t size, const char *except);

/* Gives the variables their first values, if the device was reset since they were last used. */
void memory_wake(Session *session);

/* As HostEvent.variables. It is borrowed, and the same table as long as they are the same. */
GHashTable *memory_variables(Session *session);

/* queue.c */

/* Does the work of session->request, records it, and lists the addresses that it touched as Extent
 * values. Without a list, the work is known to change nothing, and is only recorded. */
typedef void Perform(Session *session, GArray *extents);

/* How far work gets before its call returns. */
typedef enum { WORK_QUEUED, WORK_DONE, WORK_WAITED_FOR } Stage;

/* Puts the request in its stream. `visible` tells that it may touch memory that host code can. */
Code queue_add(Session *session, Perform *perform, bool visible, Stage stage);
/* Takes the request's stream that far, or all streams. */
void queue_advance(Session *session, bool all, Stage stage);
void queue_free_work(void *work);

/* Answers to requests, in memory.c, copy.c, launch.c and queue.c. */
Code answer_register(Session *session);
Code answer_allocate(Session *session);
Code answer_free(Session *session);
Code answer_kind(Session *session);
Code answer_reset(Session *session);
Code answer_copy(Session *session);
Code answer_symbol(Session *session);
Code answer_parameters(Session *session);
Code answer_attributes(Session *session);
Code answer_launch(Session *session);
Code answer_order(Session *session);
Code answer_touch(Session *session);
