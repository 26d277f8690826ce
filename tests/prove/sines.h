/* Seeded float32 sines and cosines as CUDA source: working ones, and mutants of such. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *source;          /* defines `float f(float x)` */
    const char *fn, *unit; /* as --fn and --unit take them */
    const char *flags;     /* for nvcc; may be NULL */
    float lo, hi;          /* the range */
    char *style;           /* what it is made of, in words */
    const char *mutation;  /* NULL for two seeds in five */
} Sine;

/* Without a mutation it is within a few ULP over its range, but for the subnormals that its flags
 * may flush. With `narrow`, the range is cut to 2^26 inputs. Run from the root of the checkout. */
Sine *sine_generate(unsigned seed, bool narrow);

void sine_free(Sine *sine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sine, sine_free)
