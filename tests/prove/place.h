/* Where an input lies within a turn, from MPFR alone. */
#pragma once

#include "harness/jobs/prove/box.h"
#include "reference/exact.h"

typedef struct {
    int64_t magnitude;
    bool negative;
    uint8_t quadrant;
    double offset; /* from the nearest quarter turn, rounded */
} Place;

static inline Place place_of(Target target, uint64_t x) {
    const Format format = target.input->format;
    MPFR_DECL_INIT(quarter, 1280);
    MPFR_DECL_INIT(angle, 53);
    exact_turn(quarter, target.unit);
    mpfr_div_2ui(quarter, quarter, 2, MPFR_RNDN);
    mpfr_set_d(angle, fabs(bits_value(format, x)), MPFR_RNDN);
    long steps;
    mpfr_remquo(angle, &steps, angle, quarter, MPFR_RNDN);
    return (Place){(int64_t)bits_magnitude(format, x), bits_negative(format, x), steps & 3,
                   mpfr_get_d(angle, MPFR_RNDN)};
}

static inline bool box_holds(const Box *box, Place place) {
    const Run *sides = box->sides;
    return box->negative == place.negative && box->quadrant == place.quadrant &&
           sides[AXIS_X].lo <= place.magnitude && place.magnitude <= sides[AXIS_X].hi &&
           offset_at(sides[AXIS_T].lo) <= place.offset &&
           place.offset <= offset_at(sides[AXIS_T].hi);
}
