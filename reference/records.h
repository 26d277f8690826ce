/* Known worst inputs, which every sampled sweep of their target includes. */
#pragma once

#include "reference/target.h"

typedef struct {
    int fn, unit, type;
    double x; /* positive, and a value of the type */
} KnownInput;

static const KnownInput KNOWN_INPUTS[] = {
    /* The largest ULP errors of CUDA 13.0's sinf, cosf, sinpif and cospif. */
    {FN_SIN, UNIT_RAD, TYPE_F32, 0x1.8f5c76p+21},
    {FN_COS, UNIT_RAD, TYPE_F32, 0x1.173412p+16},
    {FN_SIN, UNIT_HALFTURN, TYPE_F32, 0x1.45e328p-17},
    {FN_COS, UNIT_HALFTURN, TYPE_F32, 0x1.fd74cap-2},

    /* Their largest absolute errors. */
    {FN_SIN, UNIT_RAD, TYPE_F32, 0x1.72df96p+78},
    {FN_COS, UNIT_RAD, TYPE_F32, 0x1.88a0dep+67},
    {FN_SIN, UNIT_HALFTURN, TYPE_F32, 0x1.00316p-2},
    {FN_COS, UNIT_HALFTURN, TYPE_F32, 0x1.fe3adep-3},

    /* The exact value is too close to a float32 midpoint for a double to tell its side. */
    {FN_SIN, UNIT_RAD, TYPE_F32, 0x1.33333p+13},
    {FN_COS, UNIT_RAD, TYPE_F32, 0x1.4555p+51},
    {FN_COS, UNIT_RAD, TYPE_F32, 0x1.3170fp+63},
    {FN_COS, UNIT_RAD, TYPE_F32, 0x1.2b9622p+67},

    /* The largest known ULP errors of its sin, cos, sinpi and cospi, and of cos under 2^31. */
    {FN_SIN, UNIT_RAD, TYPE_F64, 0x1.3df2c25965c43p+140},
    {FN_COS, UNIT_RAD, TYPE_F64, 0x1.9088b46fc14b8p+122},
    {FN_SIN, UNIT_HALFTURN, TYPE_F64, 0x1.46d15da05ffe5p-4},
    {FN_COS, UNIT_HALFTURN, TYPE_F64, 0x1.ae624c5bf5fa5p-2},
    {FN_COS, UNIT_RAD, TYPE_F64, 0x1.97fc0bd3c15f9p+29},

    /* The largest that `sinescope hunt` has found for the four. */
    {FN_SIN, UNIT_RAD, TYPE_F64, 0x1.f0137d8e333f6p+16},
    {FN_COS, UNIT_RAD, TYPE_F64, 0x1.6a16d44bc08acp+14},
    {FN_SIN, UNIT_HALFTURN, TYPE_F64, 0x1.3ae634da8e6cfp+2},
    {FN_COS, UNIT_HALFTURN, TYPE_F64, 0x1.6b9ca6e14d1bp+0},
};
