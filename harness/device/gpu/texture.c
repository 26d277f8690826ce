#include "harness/device/gpu/texture.h"

/* The driver's CUDA_ARRAY_DESCRIPTOR, CUDA_RESOURCE_DESC and CUDA_TEXTURE_DESC. */
typedef struct {
    size_t width, height;
    int format;
    unsigned channels;
} ArrayShape;

typedef struct {
    int kind;
    union {
        int reserved[32];
        Handle array;
        struct {
            DevicePointer memory;
            int format;
            unsigned channels;
            size_t size;
        } linear;
    };
    unsigned flags;
} Resource;

typedef struct {
    int address_modes[3]; /* 0 wraps */
    int linear_filter;
    unsigned flags;
    int rest[21];
} Sampling;

enum { FORMAT_FLOAT = 0x20, RESOURCE_ARRAY = 0, RESOURCE_LINEAR = 2, NORMALISED_COORDINATES = 2 };

bool texture_create(Texture *texture, GBytes *floats, bool filtered, GError **error) {
    const char *action = "make a texture";
    size_t size;
    const void *data = g_bytes_get_data(floats, &size);
    Resource resource = {.kind = filtered ? RESOURCE_ARRAY : RESOURCE_LINEAR};
    const Sampling sampling = {.linear_filter = filtered,
                               .flags = filtered ? NORMALISED_COORDINATES : 0};
    if (filtered) {
        const ArrayShape shape = {size / sizeof(float), 0, FORMAT_FLOAT, 1};
        if (!driver_check(cuda.array_create(&texture->array, &shape), action, error) ||
            !driver_check(cuda.array_upload(texture->array, 0, data, size), action, error))
            return false;
        resource.array = texture->array;
    } else {
        if (!driver_check(cuda.allocate(&texture->memory, size), action, error) ||
            !driver_check(cuda.upload(texture->memory, data, size), action, error))
            return false;
        resource.linear.memory = texture->memory;
        resource.linear.format = FORMAT_FLOAT;
        resource.linear.channels = 1;
        resource.linear.size = size;
    }
    return driver_check(cuda.texture_create(&texture->object, &resource, &sampling, NULL), action,
                        error);
}

void texture_clear(Texture *texture) {
    if (texture->object)
        cuda.texture_destroy(texture->object);
    if (texture->array)
        cuda.array_destroy(texture->array);
    if (texture->memory)
        cuda.release(texture->memory);
}
