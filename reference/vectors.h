/* Which vector instructions the host's code may use. Every level gives the same bits. */
#pragma once

typedef enum { VECTORS_PORTABLE, VECTORS_AVX2, VECTORS_AVX512, VECTORS_COUNT } VectorLevel;

/* "portable", "avx2" and "avx512". */
extern const char *const VECTOR_NAMES[VECTORS_COUNT];

/* The environment variable that caps the level. Its value is one of those names. */
#define VECTORS_VARIABLE "SINESCOPE_VECTORS"

/* The extensions that a level stands for, as a compiler's target attribute takes them. */
#define VECTORS_AVX2_FEATURES "avx2,fma,bmi2"
#define VECTORS_AVX512_FEATURES VECTORS_AVX2_FEATURES ",avx512f,avx512dq,avx512bw,avx512vl"

/* The variable's level now: the highest if it is unset or empty, VECTORS_COUNT if it names none. */
VectorLevel vector_cap(void);

/* The best level that this processor has, up to that cap. */
VectorLevel vector_level(void);

/* Defines `void BODY_at(VectorLevel level, void *work)`, which runs BODY(work) as compiled for that
 * level. Only what is inlined into BODY gets the level's instructions. */
#define VECTOR_CLONES(body)                                                                        \
    VECTOR_CLONE(body, portable, )                                                                 \
    VECTOR_CLONE(body, avx2, VECTOR_TARGET(VECTORS_AVX2_FEATURES))                                 \
    VECTOR_CLONE(body, avx512, VECTOR_TARGET(VECTORS_AVX512_FEATURES))                             \
    static void body##_at(VectorLevel level, void *work) {                                         \
        static void (*const clones[])(void *) = {body##_portable, body##_avx2, body##_avx512};     \
        clones[level](work);                                                                       \
    }

#define VECTOR_CLONE(body, level, attributes)                                                      \
    attributes static void body##_##level(void *work) {                                            \
        body(work);                                                                                \
    }

#ifdef __x86_64__
#define VECTOR_TARGET(features) __attribute__((target(features)))
#else
#define VECTOR_TARGET(features)
#endif
