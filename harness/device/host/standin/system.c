/* What a program gets in place of files, clocks and random numbers. Each run gets the same. */
#include <errno.h>
#include <fcntl.h>
#include <sys/uio.h>
#include <time.h>

/* The descriptor of every file that is opened for writing. Nothing is open there. */
enum { NOWHERE = 1000 };

long sinescope_system_call(long number, const long arguments[3]) {
    const int file = (int)arguments[0];
    if (number == SYS_read && file == 0) {
        const Reply input = sinescope_ask(REQUEST(ASK_INPUT, arguments[2]));
        memcpy((void *)arguments[1], input.values + 1, input.values[0]);
        return input.values[0];
    }
    if (number == SYS_openat && arguments[2] & (O_WRONLY | O_CREAT))
        return NOWHERE;
    if (number == SYS_openat && strcmp((char *)arguments[1], "/etc/localtime") == 0)
        return -ENOENT; /* the C library then takes UTC */
    if (file == NOWHERE && number != SYS_read) {
        long size = number == SYS_write ? arguments[2] : 0;
        for (long i = 0; number == SYS_writev && i < arguments[2]; i++)
            size += ((struct iovec *)arguments[1])[i].iov_len;
        return size || number == SYS_lseek || number == SYS_fsync ? size : -ENOSYS;
    }
    sinescope_ask(REQUEST(ASK_DENIED, number, arguments[0]));
    return -EPERM;
}

uint64_t sinescope_tick(void) {
    static uint64_t now = UINT64_C(1700000000000);
    return ++now;
}

/* These take the place of the C library's, and give way to any of the program's own. */
#define WEAK __attribute__((weak))

WEAK int clock_gettime(clockid_t clock, struct timespec *to) {
    const uint64_t now = sinescope_tick();
    *to = (struct timespec){now / 1000, now % 1000 * 1000000};
    return 0;
}

WEAK time_t time(time_t *to) {
    const time_t now = sinescope_tick() / 1000;
    return to ? *to = now : now;
}

WEAK clock_t clock(void) {
    return sinescope_tick() % 100000000 * (CLOCKS_PER_SEC / 1000);
}

/* std::random_device, as Knuth's generator for MMIX. */
unsigned __wrap__ZNSt13random_device9_M_getvalEv(void) {
    static uint64_t state;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state >> 32;
}
