/* What sinescope and the stand-in agree on. Both include this file.
 *
 * The child sends a Request and waits for its Reply. Device memory lies in the arena, a file that
 * both have mapped, but the program knows it by addresses where nothing is mapped. The child maps
 * it twice. In one mapping the stand-in copies. In the other, the view, the program finds managed
 * and pinned memory, whose pages are closed until it has asked for them. */
#pragma once

#include <stdint.h>

enum { CHANNEL_FILE = 3, ARENA_FILE, PROGRAM_FILE, CHILD_FILES };

enum { ARENA_BYTES = 768 << 20, PARAMETER_LIMIT = 16, DATA_BYTES = 4096, ENTRY_BUFFERS = 3 };
enum { STACK_FRAMES = 32, REPLY_WORDS = 64 };

/* Streams go by number. Where there are too many, some share one, which can only hide a fault. */
enum { STREAM_LEGACY, STREAM_PER_THREAD, FIRST_NON_BLOCKING = 32, STREAMS = 64 };

/* Its low half is no likely int or float, which a struct's stale padding could make an address. */
#define DEVICE_BASE UINT64_C(0x401090000000)
#define DEVICE_SPAN (UINT64_C(1) << 38)
#define CARD_BYTES (UINT64_C(15) << 30)

/* The name of a cudaError_t without its prefix, its number and its text. */
#define CUDA_ERRORS(X)                                                                             \
    X(InvalidValue, 1, "invalid argument")                                                         \
    X(MemoryAllocation, 2, "out of memory")                                                        \
    X(InvalidConfiguration, 9, "invalid configuration argument")                                   \
    X(InvalidSymbol, 13, "invalid device symbol")                                                  \
    X(InvalidMemcpyDirection, 21, "invalid copy direction for memcpy")                             \
    X(DevicesUnavailable, 46, "CUDA-capable device(s) is/are busy or unavailable")                 \
    X(InvalidDeviceFunction, 98, "invalid device function")                                        \
    X(InvalidDevice, 101, "invalid device ordinal")                                                \
    X(InvalidResourceHandle, 400, "invalid resource handle")                                       \
    X(NotReady, 600, "device not ready")                                                           \
    X(IllegalAddress, 700, "an illegal memory access was encountered")                             \
    X(LaunchOutOfResources, 701, "too many resources requested for launch")                        \
    X(LaunchTimeout, 702, "the launch timed out and was terminated")                               \
    X(Assert, 710, "device-side assert triggered")                                                 \
    X(MisalignedAddress, 716, "misaligned address")                                                \
    X(LaunchFailure, 719, "unspecified launch failure")

typedef enum { MEMORY_DEVICE, MEMORY_MANAGED, MEMORY_PINNED, MEMORY_VARIABLE } MemoryKind;

/* What the stand-in sees for itself to be wrong. */
typedef enum {
    MISUSE_NONE,
    MISUSE_NULL,
    MISUSE_DEVICE,
    MISUSE_HANDLE,
    MISUSE_UNRECORDED,
    MISUSE_UNTIMED,
    MISUSES
} Misuse;

/* Who waits for what. */
typedef enum {
    EVENT_FOR_STREAM,
    STREAM_FOR_EVENT,
    HOST_FOR_STREAM,
    HOST_FOR_EVENT,
    HOST_FOR_ALL
} Order;

typedef enum { COPIED_NOT_YET, COPIED_SAME, COPIED_CHANGED } Copied;

/* Each with its arguments, and after the colon the values of its reply. */
typedef enum {
    ASK_START,    /* the addresses of the view and the other mapping: n, then the entry's buffers */
    ASK_REGISTER, /* a host address, and a symbol in `data`: a variable's place in the arena */
    ASK_DENIED,   /* the number of a system call, and its first argument */
    ASK_INPUT,    /* a size: how many bytes of standard input follow */
    ASK_TOUCH,    /* an address in the view, whether to write: the ends of what may be opened */
    ASK_CRASHED,  /* a signal, and the address at fault */
    ASK_STARVED,  /* malloc has failed */
    ASK_LACKING,  /* the call is one that the stand-in can do only in part */
    ASK_DESTROYED, /* the call is given a stream that was destroyed */
    FIRST_CUDA_CALL,
    ASK_CHECK = FIRST_CUDA_CALL, /* a Misuse */
    ASK_ORDER,                   /* an Order, and an event */
    ASK_ALLOCATE,                /* size, MemoryKind: the address */
    ASK_FREE,                    /* address, whether by cudaFreeHost */
    ASK_KIND, /* an address, and any MemoryKind that it must have: 1 + its kind, or 0 */
    ASK_RESET,
    ASK_SET, /* address, byte, size */
    /* To, from, size, cudaMemcpyKind, a symbol's offset, a Copied: where to, where from and how
     * much, if only the child can reach one side. It then copies, and asks again. */
    ASK_COPY,
    ASK_COPY_TO_SYMBOL,
    ASK_COPY_FROM_SYMBOL,
    ASK_SYMBOL,     /* a host address: the variable's address and size */
    ASK_PARAMETERS, /* a kernel's host address: the size of each, and then 0 */
    ASK_ATTRIBUTES, /* that address: the most threads in a block, and a thread's registers */
    ASK_LAUNCH,     /* that address, shared bytes, grid, block, and the parameters in `data` */
    ASKS
} Ask;

typedef struct {
    uint32_t ask;
    char call[60]; /* the runtime's function */
    uint64_t arguments[8];
    char data[DATA_BYTES];
    uint64_t stream;              /* from here on it makes no difference to what the work does */
    uint64_t stack[STACK_FRAMES]; /* offsets in the program, the innermost first */
} Request;

typedef struct {
    uint32_t code;   /* a cudaError_t */
    uint32_t closes; /* all pages of the view are to be closed again */
    uint64_t values[REPLY_WORDS];
} Reply;
