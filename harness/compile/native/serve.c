/* The main program around host code: it answers batches as harness/device/outside.h says, on the
 * socket that is its standard input. If the code crashes, exits or stays in a loop, the results so
 * far are sent first, and their number tells which input it was at.
 *
 * SINESCOPE_INPUT and SINESCOPE_REAL are the types, and SINESCOPE_ANGLE is whether there is one. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

void sinescope_setup(void);
#if SINESCOPE_ANGLE
SINESCOPE_REAL sinescope_angle(SINESCOPE_INPUT x, int parameter);
SINESCOPE_REAL sinescope_expression(SINESCOPE_REAL x, int parameter);
#else
SINESCOPE_REAL sinescope_expression(SINESCOPE_INPUT x, int parameter);
#endif

enum { MOST_INPUTS = 1 << 17 };

/* AddressSanitizer guards only the end of a static table, and counts on the one before it to guard
 * its start. This file is linked first, and so must have a constant, an initialised and a zeroed
 * variable, to come before the code's first of each kind. */
static int channel = -1;
static SINESCOPE_INPUT xs[MOST_INPUTS];
static volatile SINESCOPE_REAL ys[MOST_INPUTS];
static volatile uint32_t batches, done;

/* A tick can cut a call short. */
static void send_all(const char *data, size_t size) {
    for (ssize_t count; size && (count = send(channel, data, size, 0)) > 0; data += count)
        size -= (size_t)count;
}

static void send_results(void) {
    const uint32_t count = done;
    batches = batches + 1;
    done = 0;
    send_all((const char *)ys, count * sizeof *ys);
}

static void die(int number) {
    send_results();
    signal(number, SIG_DFL);
    raise(number);
}

/* A sanitizer must end by a signal too, or the input would be lost. Its other checks are not
 * wanted. */
const char *__asan_default_options(void) {
    return "abort_on_error=1:symbolize=0:print_legend=0:malloc_context_size=0:detect_leaks=0:"
           "detect_odr_violation=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:"
           "verify_asan_link_order=0";
}

const char *__ubsan_default_options(void) {
    return "abort_on_error=1";
}

/* Comes after each second of CPU time. */
static void on_tick(int number) {
    static uint64_t last;
    const uint64_t place = (uint64_t)batches << 32 | done;
    if (batches && place == last)
        die(number);
    last = place;
}

/* Before the code's own constructors, which may print. */
__attribute__((constructor(101))) static void take_channel(void) {
    channel = dup(STDIN_FILENO);
    const int nothing = open("/dev/null", O_RDWR);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
}

static void watch(void) {
    static char room[1 << 16]; /* for the handler, once the stack has overflowed */
    static const int SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGVTALRM};
    sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, NULL);
    for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS; i++) {
        const struct sigaction action = {.sa_handler = SIGNALS[i] == SIGVTALRM ? on_tick : die,
                                         .sa_flags = SA_ONSTACK | SA_RESTART};
        sigaction(SIGNALS[i], &action, NULL);
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){{1, 0}, {1, 0}}, NULL);
    atexit(send_results);
}

static SINESCOPE_REAL result_for(SINESCOPE_INPUT x, int parameter, int wants_angle) {
#if SINESCOPE_ANGLE
    const SINESCOPE_REAL angle = sinescope_angle(x, parameter);
    return wants_angle ? angle : sinescope_expression(angle, parameter);
#else
    (void)wants_angle;
    return sinescope_expression(x, parameter);
#endif
}

static int receive(void *data, size_t size) {
    for (ssize_t count; size; size -= (size_t)count, data = (char *)data + count)
        if ((count = recv(channel, data, size, MSG_WAITALL)) <= 0)
            return 0;
    return 1;
}

#undef main /* the command line renames that of any other file */
int main(int argc, char **argv) {
    (void)argv;
    watch();
    sinescope_setup();
    struct {
        uint32_t count;
        int32_t parameter;
    } head;
    while (receive(&head, sizeof head) && receive(xs, head.count * sizeof *xs)) {
        batches = batches + 1;
        for (uint32_t i = 0; i < head.count; done = ++i)
            ys[i] = result_for(xs[i], head.parameter, argc > 1);
        send_results();
        send_all((const char *)&head, sizeof head);
    }
    return 0;
}
