/* What sinescope and the stand-in agree on. Both include this file.
 *
 * The child sends a Request and waits for its Reply. Device memory lies in the arena, a file that
 * both have mapped, but the program knows it by addresses where nothing is mapped. The child maps
 * it twice. In one mapping the stand-in copies. In the other, the view, the program finds managed
 * and pinned memory, whose pages are closed until it has asked for them. */
#pragma once

#include <stdint.h>

enum { CHANNEL_FILE = 3, ARENA_FILE, PROGRAM_FILE, CHILD_FILES };

enum { ARENA_BYTES = 768 << 20, PARAMETER_LIMIT = 16, DATA_BYTES = 4096 };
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

typedef enum { MEMORY_DEVICE, MEMORY_MANAGED, MEMORY_PINNED } MemoryKind;

/* What the stand-in sees for itself to be wrong, and what ends the run. */
typedef enum { FINE, NO_POINTER, NO_DEVICE, NO_HANDLE, UNRECORDED, UNTIMED, MISUSES } Misuse;
typedef enum { STOP_SIGNAL, STOP_STARVED, STOP_LACKING, STOP_DESTROYED } Stop;

/* An event is recorded, a stream waits for one, or the host waits. */
typedef enum { RECORD_EVENT, FOLLOW_EVENT, WAIT_EVENT, WAIT_STREAM, WAIT_DEVICE } Order;

typedef enum { COPIED_NOT_YET, COPIED_SAME, COPIED_CHANGED } Copied;

/* Each with what answers it, its arguments, and after the colon the values of its reply. Those from
 * CHECK on are calls of CUDA. A copy's reply is for the child: if only it can reach one side, it
 * copies, and asks again. */
#define EACH_ASK(X)                                                                                \
    X(START, start)       /* the view and the other mapping: n, then the entry's buffers */        \
    X(REGISTER, register) /* a host address, a symbol in `data`: its place in the view */          \
    X(DENIED, denied)     /* the number of a system call, and its first argument */                \
    X(INPUT, input)       /* a size: how many bytes of standard input follow */                    \
    X(TOUCH, touch)       /* an address, whether to write: the ends of what may be opened */       \
    X(STOP, stop)         /* a Stop, a signal, and the address at fault */                         \
    X(CHECK, check)       /* a Misuse */                                                           \
    X(ORDER, order)       /* an Order, and an event */                                             \
    X(ALLOCATE, allocate) /* size, MemoryKind: the address */                                      \
    X(FREE, free)         /* address, whether by cudaFreeHost */                                   \
    X(KIND, kind)         /* an address, any MemoryKind that it needs: 1 + its kind, or 0 */       \
    X(RESET, reset)       /* nothing */                                                            \
    X(SET, copy)          /* address, byte, size */                                                \
    X(COPY, copy)         /* to, from, size, cudaMemcpyKind, offset, Copied: to, from, size */     \
    X(TO_SYMBOL, copy)    /* likewise */                                                           \
    X(FROM_SYMBOL, copy)  /* likewise */                                                           \
    X(SYMBOL, symbol)     /* a host address: the variable's address and size */                    \
    X(PARAMETERS, kernel) /* a kernel's host address: the size of each, and then 0 */              \
    X(ATTRIBUTES, kernel) /* that address: a block's most threads, registers, the target */        \
    X(LAUNCH, launch)     /* that address, shared bytes, grid, block, parameters in `data` */
#define ASK_NAME(name, answer) ASK_##name,
typedef enum { EACH_ASK(ASK_NAME) ASKS } Ask;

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
