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

/* The work that one run is given: its calls, the bytes that it copies or that its events keep, and
 * the CPU time that answering it takes. */
enum { CALL_BUDGET = 100000, COPY_BUDGET = 1 << 30, KEPT_BUDGET = 64 << 20, SECONDS_BUDGET = 3 };

#define TOO_MUCH_WORK "its kernels need more than %d s of CPU time here"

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

/* One run. Nothing in a request is trusted. */
typedef struct {
    HostProgram *program;
    const Device *device;
    const HostCall *call;
    HostTrace *trace;
    Child child;
    GError *failure; /* of the machine */

    uint64_t arena_address; /* in the child; 0 until it has started */
    GArray *allocations;    /* Allocation, in the arena's order; the lasting ones come first */
    uint64_t buffers[HOST_BUFFER_LIMIT]; /* their addresses */
    uint64_t next_address;
    bool was_reset;         /* so the variables are to start afresh at their next use */
    GHashTable *kernels;    /* a stub's address to its PtxFunction */
    GHashTable *registered; /* the set of symbols */
    GHashTable *unknown;    /* the addresses of symbols that could not be modelled */
    bool stored_pointers;   /* as in Launch, by any so far */
    Code sticky;
    bool sticky_told;
    size_t copied, kept;
    double deadline; /* by thread_seconds() */

    Request request;
    Reply reply;
    HostEvent event; /* what the request will be recorded as */
} Session;

/* run.c. These give the request's code, so that an answer can end with them. */

/* Ends the run, unless it has been. */
Code session_end(Session *session, int ending, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Records session->event as an error. */
Code session_refuse(Session *session, Code code, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Records it as this kind. */
Code session_record(Session *session, int kind);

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

/* Gives the variables their first values, if the device was reset since they were last used. */
void memory_wake(Session *session);

/* As HostEvent.variables. */
GHashTable *memory_variables(Session *session);

/* Answers to requests, here and in launch.c. */
Code answer_register(Session *session);
Code answer_allocate(Session *session);
Code answer_free(Session *session);
Code answer_kind(Session *session);
Code answer_reset(Session *session);
Code answer_set(Session *session);
Code answer_copy(Session *session);
Code answer_symbol(Session *session);
Code answer_parameters(Session *session);
Code answer_attributes(Session *session);
Code answer_launch(Session *session);
