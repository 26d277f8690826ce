/* Between floats and integers: by their values, and as the same bits. */
#pragma once

#include "harness/jobs/prove/integers.h"

/* A whole number as an integer of the type, which saturates. False if some of its values do, and
 * others do not. */
bool integer_of_whole(const Path *path, const Form *whole, PtxType type, Integer *integer);

/* The exact value of an integer of the type. */
const Form *real_of_integer(Path *path, Integer integer, PtxType type);

Integer bits_of_real(Path *path, const Form *value, Format format);

/* NULL if they may be those of an infinity or a NaN, or are not understood. */
const Form *real_of_bits(Path *path, Integer bits, Format format);
