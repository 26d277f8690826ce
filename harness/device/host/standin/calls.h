/* How the runtime's functions are written: as rows, most of which pass their arguments on. */
#pragma once

#include "standin.h"

#include <cuda_runtime_api.h>

/* A row leaves out the last parameters if it needs none of them. Some differ from one toolkit to
 * the next, so it is declared apart from the header's. */
#define CALL(name, parameters, ...)                                                                \
    cudaError_t own_##name parameters __asm__(#name);                                              \
    cudaError_t own_##name parameters {                                                            \
        const char *const call = #name;                                                            \
        return __VA_ARGS__;                                                                        \
    }

/* With its twin for a default stream that is per thread. */
#define TWINS(name, suffix, ...) CALL(name, __VA_ARGS__) CALL(name##suffix, __VA_ARGS__)

#define REQUEST(ask, ...) (&(Request){ask, .arguments = {__VA_ARGS__}})
#define ASK(...) send_request(REQUEST(__VA_ARGS__), call)
#define ASK_IN(stream, ...) send_in_stream(REQUEST(__VA_ARGS__), call, stream)

/* Most calls fail once a kernel has; else this fails unless the condition holds. */
#define CHECK(condition, misuse) ASK(ASK_CHECK, (condition) ? MISUSE_NONE : (misuse))
#define SUCCEED CHECK(true, MISUSE_NONE)

/* Stores a value through a pointer, if the first step goes well. `reply` is that step's. */
#define GIVE_AFTER(step, pointer, ...)                                                             \
    (((pointer) ? (step) : CHECK(false, MISUSE_NULL)) ?: (*(pointer) = (__VA_ARGS__), cudaSuccess))
#define GIVE(pointer, ...) GIVE_AFTER(SUCCEED, pointer, __VA_ARGS__)

static Reply reply;
static cudaError_t last_error;

static cudaError_t send_request(Request *request, const char *call);
static cudaError_t send_in_stream(Request *request, const char *call, void *stream);
