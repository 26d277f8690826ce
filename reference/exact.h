/* Exact values and errors, from MPFR. Every function here may be called from several threads. */
#pragma once

#include "reference/score.h"
#include "reference/target.h"

#include <mpfr.h>

/* A period is held to PERIOD_BITS, of which all but the last PERIOD_LOST_BITS are right, and lies
 * within 2^PERIOD_LIMIT of 1 either way. So any angle is known to 2^-PERIOD_CAP turns. One that
 * comes so close to a twelfth of a turn is taken to be on it, which for a rational period of up to
 * RATIONAL_BITS is so. */
enum {
    PERIOD_BITS = 4096,
    PERIOD_LOST_BITS = 512,
    PERIOD_LIMIT = 100,
    PERIOD_CAP = 2400,
    RATIONAL_BITS = 1024
};

/* One turn, in a unit that has no name. */
typedef struct Period {
    mpfr_t turn;
    mpq_t ratio;        /* the same, if it is rational */
    int numerator_bits; /* if it is; else 0 */
    int frequency_bits; /* if 2 pi / turn is: of its numerator or denominator, whichever has more */
} Period;

/* Rounds `value` to the format in the given direction. Past the finite values it gives infinity. */
uint64_t exact_round(Format format, mpfr_srcptr value, mpfr_rnd_t direction);

/* The same for a double. */
uint64_t exact_round_double(Format format, double value, mpfr_rnd_t direction);

/* Makes a value that was rounded toward zero, inexactly if `ternary` is not 0, safe to round again:
 * its last bit becomes 1 where bits were lost. */
void exact_round_to_odd(mpfr_ptr value, int ternary);

/* Sets `turn` to one turn in the unit. */
void exact_turn(mpfr_ptr turn, const Unit *unit);

/* Sets `value` to f(x), rounded to odd at its own precision. That keeps the binade of f(x), and
 * its side of every value and midpoint of a narrower format. True if it is exact. */
bool exact_value(mpfr_ptr value, Target target, uint64_t x);

/* The correctly rounded f(x), for any x. */
uint64_t exact_rounded(Target target, uint64_t x);

/* Scores y as the result for the finite x. The errors are good to 2^-52 of themselves. */
Score exact_score(Target target, uint64_t x, uint64_t y);

/* Whether the error of y, in ULPs or absolute, is greater than `bound`, which is not negative. A
 * NaN or infinite y exceeds every bound, an infinite one too. */
bool exact_exceeds(Target target, uint64_t x, uint64_t y, double bound, bool in_ulps);

/* Whether |y - f| > atol + rtol |f|. */
bool exact_not_close(Target target, uint64_t x, uint64_t y, double atol, double rtol);

/* |f(a) - g(b)|, where f and g are those of the two targets. */
double exact_difference(Target f, uint64_t a, Target g, uint64_t b);

/* The constant that turns an angle in `from` into one in `to`, rounded to the format. */
uint64_t exact_conversion(Format format, const Unit *from, const Unit *to);

/* Sets `value` to f at `step` of `count` equal steps over one turn, rounded to nearest. */
void exact_at_step(mpfr_ptr value, const Function *fn, long step, unsigned long count);

/* Fills `table` with the correctly rounded f at `count` equal steps over one turn. */
void exact_table(const Function *fn, float *table, size_t count);
