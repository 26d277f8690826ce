/* A table of floats as a texture object, as kernels/methods/table_texture.cuh reads it. */
#pragma once

#include "harness/device/gpu/driver.h"

typedef struct {
    uint64_t object;
    DevicePointer memory; /* behind a texture for point fetches */
    Handle array;         /* behind a filtered one */
} Texture;

/* `texture` starts as zeros, and must be cleared even if this fails. */
bool texture_create(Texture *texture, GBytes *floats, bool filtered, GError **error);
void texture_clear(Texture *texture);
