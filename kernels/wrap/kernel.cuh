// Picks out a user's kernel of the form (const T *in, T *out, int n), from among any overloads or
// templates of its name. Before this stand the types SINESCOPE_INPUT and SINESCOPE_REAL.

#define SINESCOPE_TAKE(Input, Count)                                                               \
    __device__ __forceinline__ void *sinescope_kernel(                                             \
        void (*kernel)(Input *, SINESCOPE_REAL *, Count)) {                                        \
        return (void *)kernel;                                                                     \
    }

#define SINESCOPE_TAKE_COUNTS(Input)                                                               \
    SINESCOPE_TAKE(Input, int)                                                                     \
    SINESCOPE_TAKE(Input, unsigned)                                                                \
    SINESCOPE_TAKE(Input, long)                                                                    \
    SINESCOPE_TAKE(Input, unsigned long)                                                           \
    SINESCOPE_TAKE(Input, long long)                                                               \
    SINESCOPE_TAKE(Input, unsigned long long)

SINESCOPE_TAKE_COUNTS(const SINESCOPE_INPUT)
SINESCOPE_TAKE_COUNTS(SINESCOPE_INPUT)
