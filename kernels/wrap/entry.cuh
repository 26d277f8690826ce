// Starts a submission that has no main, for harness/device/host/. Each of its functions is called
// by a step, which follows the source that defines it, since the function may be static.
#pragma once

#define SINESCOPE_STEP(number, ...)                                                                \
    void sinescope_step_##number(void **sinescope_buffers, long long sinescope_count) {            \
        __VA_ARGS__;                                                                               \
    }

#define SINESCOPE_TAKE(number)                                                                     \
    void sinescope_step_##number(void **, long long);                                              \
    sinescope_step_##number(sinescope_buffers, sinescope_count);

// Its argument is a SINESCOPE_TAKE for each step, in order.
#define SINESCOPE_ENTRY(steps)                                                                     \
    static void sinescope_take_steps(void **sinescope_buffers, long long sinescope_count) {        \
        steps                                                                                      \
    }                                                                                              \
    extern "C" int sinescope_entry(void **sinescope_buffers, long long sinescope_count) {          \
        sinescope_take_steps(sinescope_buffers, sinescope_count);                                  \
        return 0;                                                                                  \
    }

// Relocatable code registers its kernels and variables through a function that the device link
// would define. There is no such link, so this takes that function's place.
extern "C" __attribute__((weak)) void sinescope_register(void (*register_all)(void **)) {
    static void *handle;
    register_all(&handle);
}
