/* A user's kernel (const T *in, T *out, int n), run as it stands with a thread for each input. */
#pragma once

#include "harness/device/program.h"
#include "harness/device/setup.h"

/* For KIND_KERNEL. Fails as Device.load does. */
Program *whole_kernel_load(const Device *device, const Method *method, const Prepared *prepared,
                           GError **error);
