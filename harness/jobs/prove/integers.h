/* The integers of the code, as they depend on the input: the quadrant, an index, a float's bits. */
#pragma once

#include "harness/jobs/prove/reals.h"

/* An integer that varies over a box. */
typedef struct {
    int64_t lo, hi;
    const Form *form; /* its value, unless that is NULL; or, with a format, a magnitude */
    Format format;    /* unless its width is 0, the atom is the bits of `form` in it, */
    int shift;        /* shifted right so far */
} Atom;

/* One that equals scale * atom + offset in its low `valid` bits. A scale of 0 needs no atom. */
typedef struct {
    const Atom *atom;
    uint64_t scale, offset;
    int valid;
} Integer;

/* What an Integer is as a value of some type. */
typedef struct {
    __int128 lo, hi;
    bool exact; /* it is just scale * atom + offset, with no wrapping */
    int64_t scale;
    __int128 offset;
} View;

Integer integer_constant(uint64_t value);
Integer integer_between(__int128 lo, __int128 hi); /* some value from lo to hi */
bool integer_is_constant(Integer a);
View integer_view(Integer a, PtxType type);

/* Its value in the type, extended to 64 bits. */
Integer integer_as(Integer a, PtxType type);

/* These two are modulo 2^64. */
Integer integer_add(Integer a, Integer b);
Integer integer_times(Integer a, uint64_t factor);

/* floor(a / divisor), for a divisor from 1 to 2^64. */
Integer integer_floor_divide(Integer a, PtxType type, __int128 divisor);
Integer integer_and(Path *path, Integer a, uint64_t mask, PtxType type);
bool integer_compare(Path *path, Integer a, Integer b, PtxType type, Mode mode);

/* The 64 bits whose words these are. */
Integer integer_pack(Integer low, Integer high);
