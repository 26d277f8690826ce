/* The digest of a set of results is the sum, modulo 2^64, of one term for each. This file needs
 * nothing but PORTABLE, so that it can be put beside host code. */
#pragma once

#include <stdint.h>

/* What an input is multiplied by. */
#define DIGEST_FACTOR ((uint64_t)0x9E3779B97F4A7C15)

PORTABLE uint64_t digest_mix(uint64_t w) {
    const uint64_t z = (w ^ w >> 32) * 0xD6E8FEB86659FD93;
    return z ^ z >> 32;
}

/* The term of a result that is no NaN. */
PORTABLE uint64_t digest_number(uint64_t x, uint64_t y) {
    return digest_mix(x * DIGEST_FACTOR + y);
}
