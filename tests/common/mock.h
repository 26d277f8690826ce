/* Runs sinescope with the driver and the card played by tests/gpu/mock_cuda.c. */
#pragma once

#include "tests/common/run.h"

/* As mock_cuda.c takes them. */
typedef struct {
    const char *version, *arch, *result;
} MockCard;

#define SOUND_CARD ((MockCard){"99000", "90", "0"})

/* The variables under which a program finds that card. `folder` holds the mock's library. */
GStrv mock_environment(MockCard card, const char *folder);

/* The test program must lie beside the mock's library: see mk/mock.mk. */
Run *run_on_mock(MockCard card, const char *const *args);
