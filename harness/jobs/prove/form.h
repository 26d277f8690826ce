/* A real number that depends on the input, for all the inputs of a box at once:
 *
 *     c0 + c1 s + c2 s^2 + ... + f1 e1 + f2 e2 + ...
 *
 * s runs from -1 to 1 across the box. Each e is a symbol: the number of whole turns in the input,
 * or the error of one rounding. A symbol has one value in all the forms of an input, so errors
 * cancel where they really do. Each c and f is an interval, which holds a number that makes the sum
 * exact for that input. The arithmetic here is that of the reals: reals.h rounds. */
#pragma once

#include "harness/compile/steps/code.h"
#include "harness/jobs/prove/interval.h"

typedef struct Form Form;

typedef struct {
    int number; /* 0 for the turns, and greater for each later one */
    Interval range;
    const Step *step;    /* whose error it is */
    const Form *rounded; /* what that step rounded */
} Symbol;

typedef struct {
    const Symbol *symbol;
    Interval factor;
} Term;

/* A term of a polynomial that is so many bits below another counts only by its size. */
enum { DEGREE_LIMIT = 32, NEGLIGIBLE_BITS = 75 };

struct Form {
    int degree, term_count;
    const Interval *coefficients;
    const Term *terms; /* in the order of their symbols' numbers */

    Interval smooth, noise; /* the ranges of the polynomial, and of the terms' sum */
    Interval range;         /* of the value: within the sum of those, or else known otherwise */
    int quantum;            /* the value is a multiple of 2^quantum */
    int digits;             /* and it has at most so many significant bits */
    bool is_input;          /* it is x or -x */
    bool is_shifted;        /* a large constant was added, to leave an integer in its low bits */
};

/* Of a value of which neither is known. */
enum { ANY_QUANTUM = EXPONENT_OF_ZERO, ANY_DIGITS = EXPONENT_OF_INFINITY };

Form *form_constant(Interval value);
Form *form_number(double value);
Form *form_polynomial(const Interval *coefficients, int degree);

/* The form plus a symbol that is newer than all of its own. */
Form *form_with_symbol(const Form *form, const Symbol *symbol);

/* A copy, whose value is known to lie in the range too. */
Form *form_within(const Form *form, Interval range);

Form *form_fma(const Form *a, const Form *b, const Form *c);
Form *form_add(const Form *a, const Form *b);
Form *form_sub(const Form *a, const Form *b);
Form *form_times(const Form *a, Interval factor);
Form *form_scale(const Form *a, int exponent); /* a 2^exponent */
Form *form_negate(const Form *a);

/* 1 / a, whose range must not hold 0; or the square root of an a that is not negative. */
Form *form_power(const Form *a, bool root);

/* The factor of the number of turns. */
Interval form_per_turn(const Form *form);

/* The form for the same input less its whole turns. */
Form *form_without_turns(const Form *form);
