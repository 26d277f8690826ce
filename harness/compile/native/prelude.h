/* What host code sees before its own headers. */
#pragma once

#ifndef _GNU_SOURCE
#define _GNU_SOURCE 1 /* for M_PI and sincosf */
#endif
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define SINESCOPE_EXTERN extern "C"
#else
#define SINESCOPE_EXTERN
/* C would take such a function to return an int, and that would be measured. */
#pragma GCC diagnostic error "-Wimplicit-function-declaration"
#endif

/* A function for both sides can be measured on this one. */
#define __host__
#define __device__
#define __forceinline__ inline
