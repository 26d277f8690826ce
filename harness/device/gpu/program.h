/* Device.prepare and Device.load for the GPU. */
#pragma once

#include "harness/device/device.h"

bool gpu_program_prepare(const Device *device, const Method *method, GError **error);
Program *gpu_program_load(const Device *device, const Method *method, GError **error);
