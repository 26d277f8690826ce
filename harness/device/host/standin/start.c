/* The program's start and its bad ends. With OWN_ENTRY, sinescope_entry takes the place of main. */
#define _GNU_SOURCE
#include "standin.h"

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

/* The registers of a system call's result, and of its first arguments. */
#ifdef __x86_64__
#define RESULT(machine) (machine).gregs[REG_RAX]
#define ARGUMENTS(machine)                                                                         \
    (machine).gregs[REG_RDI], (machine).gregs[REG_RSI], (machine).gregs[REG_RDX]
#else
#define RESULT(machine) (machine).regs[0]
#define ARGUMENTS(machine) (machine).regs[0], (machine).regs[1], (machine).regs[2]
#endif

static Reply start;
static char *view;
static bool readable[ARENA_BYTES / 4096], any_readable; /* for each of its pages */

/* A return address lies after its call, and may be on the next line. */
static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data) {
    extern const char __ehdr_start[];
    uint64_t *frame = data;
    while (*frame)
        frame++;
    int exact;
    const uint64_t address = _Unwind_GetIPInfo(context, &exact);
    *frame = address - !exact - WORD(__ehdr_start);
    return frame + 1 < (uint64_t *)data + STACK_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* The program may have functions of its own that are called read and write. */
Reply sinescope_ask(Request *request) {
    Reply reply;
    if (!request->stack[0] && request->ask > ASK_INPUT)
        _Unwind_Backtrace(add_frame, request->stack);
    if (syscall(SYS_write, CHANNEL_FILE, request, sizeof *request) != sizeof *request ||
        syscall(SYS_read, CHANNEL_FILE, &reply, sizeof reply) != sizeof reply)
        _exit(1);
    if (reply.closes && any_readable) {
        mprotect(view, ARENA_BYTES, PROT_NONE);
        memset(readable, any_readable = false, sizeof readable);
    }
    return reply;
}

/* A closed page is opened for reading, and one that faults again for writing. All whole pages
 * around it that no work needs are opened with it. */
static void open_pages(char *address) {
    const size_t size = getpagesize();
    const size_t page = (address - view) / size;
    const bool writes = readable[page];
    const Reply reply = sinescope_ask(&(Request){ASK_TOUCH, "host code", {WORD(address), writes}});
    size_t first = (reply.values[0] - WORD(view) + size - 1) / size;
    size_t end = (reply.values[1] - WORD(view)) / size;
    first = first < page ? first : page;
    end = end > page ? end : page + 1;
    memset(readable + first, any_readable = true, end - first);
    if (mprotect(view + first * size, (end - first) * size, PROT_READ | (writes ? PROT_WRITE : 0)))
        sinescope_ask(REQUEST(ASK_STOP, STOP_STARVED));
}

/* abort() comes here too, when it signals itself. */
static void on_signal(int number, siginfo_t *cause, void *data) {
    ucontext_t *context = data;
    const long arguments[] = {ARGUMENTS(context->uc_mcontext)};
    if (number == SIGSEGV && WORD(cause->si_addr) - WORD(view) < ARENA_BYTES)
        open_pages(cause->si_addr);
    else if (number != SIGSYS)
        sinescope_ask(REQUEST(ASK_STOP, STOP_SIGNAL, number, WORD(cause->si_addr)));
    else if (cause->si_syscall == SYS_tgkill && arguments[0] == getpid())
        sinescope_ask(REQUEST(ASK_STOP, STOP_SIGNAL, SIGABRT));
    else
        RESULT(context->uc_mcontext) = sinescope_system_call(cause->si_syscall, arguments);
}

static void begin(void) {
    static char stack[1 << 16];
    static const int SIGNALS[] = {SIGSYS, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const struct sigaction action = {.sa_sigaction = on_signal,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS; i++)
        sigaction(SIGNALS[i], &action, NULL);
    view = mmap(NULL, ARENA_BYTES, PROT_NONE, MAP_SHARED, ARENA_FILE, 0);
    void *window = mmap(NULL, ARENA_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, ARENA_FILE, 0);
    start = sinescope_ask(window == MAP_FAILED ? REQUEST(ASK_STOP, STOP_STARVED)
                                               : REQUEST(ASK_START, WORD(view), WORD(window)));
}

/* It runs before any constructor. */
__attribute__((used, section(".preinit_array"))) static void (*const BEGIN)(void) = begin;

/* The linker sends calls of these functions to their __wrap_ forms. */
int __real_main(int argc, char **argv, char **environment);
int sinescope_entry(void **buffers, long long n);

#define CHECKED(name, parameters, wanted, ...)                                                     \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        void *memory = __real_##name(__VA_ARGS__);                                                 \
        if (!memory && (wanted))                                                                   \
            sinescope_ask(REQUEST(ASK_STOP, STOP_STARVED));                                        \
        return memory;                                                                             \
    }
CHECKED(malloc, (size_t size), size, size)
CHECKED(calloc, (size_t count, size_t size), count &&size, count, size)
CHECKED(realloc, (void *old, size_t size), size, old, size)

/* A fortified C library opens /proc/self/maps to print this, which would count as a denied call. */
void __wrap___assert_fail(const char *condition, const char *file, unsigned line,
                          const char *function) {
    fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition);
    abort();
}

int __wrap_main(int argc, char **argv, char **environment) {
#ifdef OWN_ENTRY
    return sinescope_entry((void **)&start.values[1], (long long)start.values[0]);
#else
    return __real_main(argc, argv, environment);
#endif
}
