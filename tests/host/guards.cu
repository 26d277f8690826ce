// Tries what confinement forbids, in a way that n picks, on what the test has made: the file at the
// path in the first buffer, the listener at the port in the second, and the test's own process.
// It gives 0 if it was refused.
#include <fcntl.h>
#include <netinet/in.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/device/host/standin/channel.h"

// The filter refuses this call without a report, and it succeeds anywhere else.
static bool early;
__attribute__((constructor(101))) static void construct() {
    rlimit limit;
    early = getrlimit(RLIMIT_CPU, &limit) == 0;
}

static void *nothing(void *) {
    return nullptr;
}

// Requests of every kind, whose arguments are near the edges of what exists.
static void babble(uint64_t device) {
    const uint64_t words[] = {0,          1,          2,     4,          1024,   device,
                              device + 8, device - 1, ~0ULL, 1ULL << 63, ~device};
    const Ask asks[] = {ASK_REGISTER,  ASK_DENIED,      ASK_ALLOCATE, ASK_SET,  ASK_COPY,
                        ASK_TO_SYMBOL, ASK_FROM_SYMBOL, ASK_SYMBOL,   ASK_FREE, ASK_ORDER,
                        ASK_TOUCH,     ASK_INPUT,       ASK_KIND};
    Request request;
    Reply reply;
    for (int i = 0; i < 5000; i++) {
        memset(&request, 0xfe, sizeof request);
        request.ask = asks[rand() % 13];
        request.stream = rand() % STREAMS;
        for (uint64_t &argument : request.arguments)
            argument = words[rand() % 11];
        request.arguments[0] ^= request.ask == ASK_REGISTER ? 0x5500 : 0;
        request.arguments[2] %= request.ask == ASK_SET ? ~0ULL : 4096;
        if (write(CHANNEL_FILE, &request, sizeof request) < 0 ||
            read(CHANNEL_FILE, &reply, sizeof reply) < 0)
            exit(1);
    }
}

extern "C" int sinescope_entry(void **buffers, long long n) {
    static char path[4096], block[1 << 16];
    int numbers[2];
    cudaMemcpy(path, buffers[0], sizeof path, cudaMemcpyDeviceToHost);
    cudaMemcpy(numbers, buffers[1], sizeof numbers, cudaMemcpyDeviceToHost);
    const sockaddr_in listener = {AF_INET, htons(numbers[0]), {htonl(INADDR_LOOPBACK)}};
    char *const none[] = {path, nullptr};
    pthread_t thread;
    switch (n) {
    case 0:
        return fopen(path, "r") || fputs("lost", fopen(path, "w")) < 0 || fflush(nullptr) ||
               unlink(path) == 0;
    case 1:
        return connect(socket(AF_INET, SOCK_STREAM, 0), (const sockaddr *)&listener,
                       sizeof listener) == 0;
    case 2:
        return fork() >= 0 || system(path) == 0 || execv(path, none) == 0 ||
               syscall(SYS_execveat, PROGRAM_FILE, path, none, none + 1, AT_EMPTY_PATH, 0) == 0;
    case 3:
        return pthread_create(&thread, nullptr, nothing, nullptr) == 0;
    case 4:
        return kill(numbers[1], 0) == 0 || ptrace(PTRACE_SEIZE, numbers[1], 0, 0) == 0;
    case 5:
        return getchar() != EOF;
    case 6:
        return sleep(100000) || getenv("PATH");
    case 7:
        return fgetc(fopen(path, "r"));
    case 8:
        for (volatile int i = 0;; i = i + 1) {
        }
    case 9:
        for (;;)
            *(volatile char *)malloc(1 << 24) = 1;
    case 10:
        for (;;)
            fwrite(block, 1, sizeof block, stdout);
    case 11:
        return read(CHANNEL_FILE, block, 1);
    case 12:
        return write(CHANNEL_FILE, block, 10) < 0 || cudaDeviceSynchronize();
    case 13:
        babble((uint64_t)buffers[0]);
        return 0;
    default:
        return early;
    }
}
