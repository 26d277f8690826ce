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
