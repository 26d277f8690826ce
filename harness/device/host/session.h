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

/* The work that one run is given: its calls, its events and the bytes that they keep, the bytes
 * that it copies, sets or allocates, and what its kernels do, as in Launch.work. */
enum { CALL_BUDGET = 200000, EVENT_LIMIT = 4096, KEPT_BUDGET = 64 << 20 };
#define COPY_BUDGET (INT64_C(32) << 30)
#define WORK_BUDGET (INT64_C(1) << 34)

#define digest_of(data, size) g_compute_checksum_for_data(G_CHECKSUM_MD5, (guchar *)(data), size)
#define table_by_name(free)                                                                        \
    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)(free))

/* Whether it lies where device memory is given its addresses, in use or not. */
static inline bool is_device_address(uint64_t address) {
    return address >= DEVICE_BASE && address < DEVICE_BASE + DEVICE_SPAN;
}

#define CODE_NAME(name, number, text) CODE_##name = (number),
typedef enum { CODE_SUCCESS, CUDA_ERRORS(CODE_NAME) } Code;

/* A part of the arena. */
typedef struct {
    MemoryKind kind;
    uint64_t address; /* as the program knows it */
    size_t start, size;
    const char *name; /* for faults; may be NULL */
    bool lasting;     /* a variable, or one of the entry's buffers */
    bool of_host;     /* the program takes it for host memory */

    size_t filled; /* as in HostArgument, from its start */
    /* The kept symbol of the last kernel that was given it. NULL if none was, or if a copy has
     * overwritten all of it since. */
    const char *kernel;

    const PtxVariable *variable; /* or NULL */
    uint64_t shadow;             /* the address by which host code names the variable */
} Allocation;

/* Whether host code can touch it. */
static inline bool is_visible(const Allocation *allocation) {
    return allocation && (allocation->kind == MEMORY_MANAGED || allocation->kind == MEMORY_PINNED);
}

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
    GArray *allocations; /* Allocation, in the arena's order; the lasting ones come first */
    GPtrArray *queue;    /* queue.c's Work, in the order of calling */
    GHashTable *kernels; /* a stub's address to its PtxFunction; NULL for what is not modelled */
    GHashTable *event_clocks; /* by the handle of a cudaEvent_t */
    GHashTable *recorded;     /* the digests of the trace's events */
    GHashTable *repeats;      /* the digest of work that would change nothing now, to its extents */
    Child child;
    GError *failure; /* of the machine */

    uint64_t view, window; /* the arena's two addresses in the child; 0 until it has started */
    uint64_t next_address;
    GHashTable *registered; /* the set of symbols */
    bool was_reset;         /* so the variables are to start afresh at their next use */
    bool stored_pointers;   /* as in Launch, by any so far */
    Code sticky;
    bool sticky_told, input_ended;
    size_t kept, input_read;
    int64_t bytes, work;   /* what is left of COPY_BUDGET and WORK_BUDGET */
    GHashTable *variables; /* as in HostEvent; NULL until they are first needed */
    bool variables_fresh;  /* no memory has changed since */
    uint32_t queued;       /* pieces of work so far */
    Clock host, streams[STREAMS];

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
#define session_keep(session, text) g_string_chunk_insert_const((session)->trace->texts, text)

/* memory.c */

/* Lays out the variables and the entry's buffers. */
void memory_start(Session *session);
/* Gives the caller the buffers, and the trace the variables. */
void memory_finish(Session *session);

/* The allocation that holds an address or ends at it, or NULL. */
Allocation *memory_find(const Session *session, uint64_t address);
#define memory_bytes(session, allocation) ((session)->child.memory + (allocation)->start)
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

/* Puts the request in its stream. */
Code queue_add(Session *session, Perform *perform, Stage stage);
/* Takes the request's stream that far, or all streams. */
void queue_advance(Session *session, bool all, Stage stage);
void queue_free_work(void *work);

#define ANSWER(name, answer) Code answer_##answer(Session *session);
EACH_ASK(ANSWER)
