/* Between bit patterns and arrays as other programs hold them: in the machine's byte order, with
 * integers in two's complement. */
#pragma once

#include "reference/bits.h"

/* The bytes that one value takes. */
size_t packed_size(Format format);

void packed_write(Format format, const uint64_t *bits, size_t count, void *array);

/* Sets every value to the same one. This and the next are for floats. */
void packed_fill(Format format, uint64_t bits, size_t count, void *array);
void packed_read(Format format, const void *array, size_t count, uint64_t *bits);
