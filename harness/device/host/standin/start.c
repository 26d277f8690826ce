/* The program's start and its bad ends. With OWN_ENTRY, sinescope_entry takes the place of main. */
#define _GNU_SOURCE
#include "standin.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

/* The register that holds a system call's result, and that of its first argument. */
#ifdef __x86_64__
#define RESULT(context) (context)->uc_mcontext.gregs[REG_RAX]
#define FIRST_ARGUMENT(context) (context)->uc_mcontext.gregs[REG_RDI]
#else
#define RESULT(context) (context)->uc_mcontext.regs[0]
#define FIRST_ARGUMENT(context) (context)->uc_mcontext.regs[0]
#endif

static Reply start;

/* The program may have functions of its own that are called read and write. */
Reply sinescope_ask(const Request *request) {
    Reply reply;
    if (syscall(SYS_write, CHANNEL_FILE, request, sizeof *request) != sizeof *request ||
        syscall(SYS_read, CHANNEL_FILE, &reply, sizeof reply) != sizeof reply)
        _exit(1);
    return reply;
}

/* A denied call fails, and the program goes on. abort() comes here too, when it signals itself. */
static void on_signal(int number, siginfo_t *cause, void *data) {
    ucontext_t *context = data;
    if (number != SIGSYS)
        sinescope_ask(&(Request){ASK_CRASHED, .arguments = {number, WORD(cause->si_addr)}});
    else if (cause->si_syscall == SYS_tgkill && FIRST_ARGUMENT(context) == getpid())
        sinescope_ask(&(Request){ASK_CRASHED, .arguments = {SIGABRT}});
    else
        sinescope_ask(
            &(Request){ASK_DENIED, .arguments = {cause->si_syscall, FIRST_ARGUMENT(context)}});
    RESULT(context) = -EPERM;
}

static void begin(void) {
    static char stack[1 << 16];
    static const int SIGNALS[] = {SIGSYS, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const struct sigaction action = {.sa_sigaction = on_signal,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS; i++)
        sigaction(SIGNALS[i], &action, NULL);
    void *arena = mmap(NULL, ARENA_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, ARENA_FILE, 0);
    start = sinescope_ask(
        &(Request){arena == MAP_FAILED ? ASK_STARVED : ASK_START, .arguments = {WORD(arena)}});
}

/* It runs before any constructor. */
__attribute__((used, section(".preinit_array"))) static void (*const BEGIN)(void) = begin;

/* The linker sends calls of these functions to their __wrap_ forms. */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
int __real_main(int argc, char **argv, char **environment);
int sinescope_entry(void **buffers, long long n);

static void *checked(void *memory, size_t size) {
    if (!memory && size)
        sinescope_ask(&(Request){ASK_STARVED});
    return memory;
}

void *__wrap_malloc(size_t size) {
    return checked(__real_malloc(size), size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return checked(__real_calloc(count, size), count && size);
}

void *__wrap_realloc(void *old, size_t size) {
    return checked(__real_realloc(old, size), size);
}

/* A fortified C library opens /proc/self/maps to print this, which would count as a denied call. */
void __wrap___assert_fail(const char *condition, const char *file, unsigned line,
                          const char *function) {
    fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition);
    abort();
}

int __wrap_main(int argc, char **argv, char **environment) {
#ifdef OWN_ENTRY
    void *buffers[ENTRY_BUFFERS];
    for (int i = 0; i < ENTRY_BUFFERS; i++)
        buffers[i] = (void *)start.values[1 + i];
    return sinescope_entry(buffers, (long long)start.values[0]);
#else
    return __real_main(argc, argv, environment);
#endif
}
