/* A sine that `choose` composes: a reduction of the angle x to r, and a core that takes r. */
#pragma once

#include "harness/jobs/choose/fit.h"
#include "harness/jobs/choose/question.h"

/* The step that is taken off x a whole number of times, as so many to the turn. */
typedef enum { STEP_NONE, STEP_TURN, STEP_HALF, STEP_QUARTER = 4 } Step;

typedef enum { CORE_POLYNOMIAL, CORE_HARDWARE, CORE_NEAREST, CORE_LINEAR } Core;

enum { MOST_PARTS = 3 };

/* A chord over a step of h radians sags by h^2 / 8 of the sine. Entries that are lifted by this
 * share c of that, but not past 1, leave the same share of the error: c = (1 - c / 4)^2. */
#define CHORD_LIFT 0.6863

typedef struct {
    Target target;
    const Type *reducing, *computing; /* float or double: the types of the two stages */

    Step step;
    int parts; /* of the step's length, which is their sum */
    double part[MOST_PARTS];
    bool exact;   /* the first is all of it */
    bool shifted; /* a cosine is taken as the sine half a step on */
    bool split;   /* r is kept as hi + lo */
    bool guarded; /* fmod first brings down an x of too many steps */

    Core core;
    /* One, or for quarter turns the sine and the cosine. The others have no terms. */
    Polynomial polynomials[2];
    /* Entry i of a table is f((first + i) / per_unit). */
    double per_unit;
    int first, entries;
    bool in_constant;
} Recipe;

/* The recipes that could keep the budget, with their polynomials fitted. If Sollya cannot be run,
 * those that need it are left out, and *left_out says so. */
GArray *recipes_for(const Question *question, char **left_out);

/* The most steps that a reduction in this type can count. */
double most_steps(const Type *type);

/* code.c */

/* The definition of `__device__ T name(INPUT x)`, after its table if it has one. */
char *recipe_code(const Recipe *recipe, const char *name);

/* The same with a second parameter, an int that nudges the coefficients as recipe_nudge does. */
char *recipe_tunable_code(const Recipe *recipe, const char *name);

/* Each hex digit of `nudges` moves one coefficient by that many small steps, less 8. */
enum { NUDGED_COEFFICIENTS = 7, NO_NUDGES = 0x8888888 };
void recipe_nudge(Recipe *recipe, int nudges);

/* How many digits have an effect. */
int recipe_nudge_count(const Recipe *recipe);

/* words.c */

/* "half-turns-2+degree-9". */
char *recipe_name(const Recipe *recipe);

const char *recipe_family(const Recipe *recipe);

/* How it works, and what it gives outside its range, as sentences. */
char *recipe_summary(const Recipe *recipe);
const char *recipe_outside(const Recipe *recipe);
