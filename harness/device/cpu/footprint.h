/* Which bytes of one array a launch touches, and whether it changes any. */
#pragma once

#include "harness/device/cpu/runtime/interface.h"
#include "harness/device/device.h"

/* It borrows the array. */
Footprint *footprint_new(const uint8_t *array, size_t size);
void footprint_free(Footprint *footprint);

/* Notes an access that is about to be made. One out of bounds is ignored. */
void footprint_mark(Footprint *footprint, TouchKind kind, uint64_t at, uint64_t width);

/* Appends to a list as in Launch.extents. */
void footprint_list(const Footprint *footprint, GArray *extents);
