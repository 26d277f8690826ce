/* Where to part a box. A poor choice costs time or tightness; the parts always cover the box. */
#pragma once

#include "harness/jobs/prove/box.h"

/* A box with no more inputs than this is listed. */
enum { LISTED_INPUTS = 1 << 11 };

/* The parts are a zone of one side, and what lies before and after that. */
typedef struct {
    bool useful; /* there is a cut */
    Axis axis;
    Run zone;
} Cut;

/* The zone is that in which the crossing's value may be on either side of its threshold. */
Cut cut_at(const Domain *domain, const Box *box, const BoxForms *forms, Crossing crossing);

/* Two parts with as many bit patterns each; no cut if the side is too short. */
Cut cut_in_half(const Domain *domain, const Box *box, Axis axis);

/* Sets those parts that are not empty, and gives their number. */
int cut_apply(const Domain *domain, const Box *box, Cut cut, Box parts[3]);
