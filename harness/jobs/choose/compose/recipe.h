/* A sine that `choose` can write: a reduction of the angle x to r, a core that takes r, and what
 * mends the core's result. */
#pragma once

#include "harness/jobs/choose/compose/fit.h"
#include "harness/jobs/choose/question.h"

/* The step that is taken off x a whole number of times, as so many to the turn. */
typedef enum { STEP_NONE, STEP_TURN, STEP_HALF, STEP_QUARTER = 4 } Stride;

typedef enum { CORE_POLYNOMIAL, CORE_HARDWARE, CORE_NEAREST, CORE_LINEAR, CORE_CALL } Core;

enum { MOST_PARTS = 3, MOST_POLYNOMIALS = 4, MOST_NAMED = 4 };

/* A range of floats with more steps than FAR_STEPS gets a far recipe, which has two paths. Within
 * NEAR_TURNS of 0 there is one factor, and steps are counted in float. Past them the factor is one
 * for the exponent of x, which leaves at most FAR_STEPS to count. */
#define FAR_STEPS 0x1p40
#define NEAR_TURNS 0x1p14

/* A chord over a step of h radians sags by h^2 / 8 of the sine. Entries that are lifted by this
 * share c of that, but not past 1, leave the same share of the error: c = (1 - c / 4)^2. */
#define CHORD_LIFT 0.6863

typedef struct {
    Target target;
    bool pair;                        /* it gives the cosine too */
    bool portable;                    /* it is C99 as well as CUDA */
    const Type *reducing, *computing; /* the types of the two stages */
    const Type *counting; /* that of the first, or a float where that counts well enough */

    Stride step;
    double steps; /* the most that are taken off */
    int parts;    /* of the step's length, which is their sum */
    double part[MOST_PARTS];
    bool exact;   /* the first is all of it */
    bool shifted; /* a cosine is taken as the sine half a step on */
    bool split;   /* r is kept as hi + lo */
    bool guarded; /* an x of too many steps first loses whole turns */
    bool far;     /* x is multiplied by a factor, which gives r in half turns: see FAR_STEPS */

    Core core;
    /* One, or the sine and the cosine; then the same for far angles. The others have no terms. */
    Polynomial polynomials[MOST_POLYNOMIALS];
    /* Entry i of a table is f((first + i) / per_unit). */
    double per_unit;
    int first, entries;
    bool in_constant;
    const Method *call; /* of the catalogue */

    /* Far magnitudes at which an output is misrounded, and is replaced by the right result. */
    struct {
        int output;
        uint64_t x;
    } named[MOST_NAMED];
    int named_count;
    bool clamped;      /* to [-1, 1] */
    bool signed_zeros; /* a zero is given the right sign */
} Recipe;

/* "half turns". */
static inline const char *stride_title(Stride step) {
    return step == STEP_TURN ? "turns" : step == STEP_HALF ? "half turns" : "quarter turns";
}

/* The unit of r. */
static inline const Unit *recipe_unit(const Recipe *recipe) {
    return recipe->far ? &UNITS[UNIT_HALFTURN] : recipe->target.unit;
}

/* The most steps that a reduction in this type can count. */
static inline double most_steps(const Type *type) {
    return ldexp(1, type->format.precision - 2);
}

/* Of a far recipe: the greatest |x| that takes the near path. */
static inline double near_limit(const Recipe *recipe) {
    return (float)(NEAR_TURNS * unit_turn(recipe->target.unit));
}

/* Whether only the far path computes the result for x. */
static inline bool recipe_is_far_at(const Recipe *recipe, uint64_t x) {
    return recipe->far && fabs(bits_value(recipe->target.input->format, x)) > near_limit(recipe);
}

/* Whether it is a method of the catalogue, with nothing but its angle converted. */
static inline bool recipe_is_listed(const Recipe *recipe) {
    return recipe->call && recipe->computing == recipe->target.type && !recipe->clamped &&
           !recipe->signed_zeros;
}
