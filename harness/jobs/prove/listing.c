/* The magnitudes of a binade are m * 2^e for a run of integers m. Within a turn, each lies at the
 * phase m a modulo 1, where a = 2^e / turn. Those in a window are found from a continued fraction
 * of a. */
#include "harness/jobs/prove/listing.h"

#include "reference/exact.h"

/* A fraction of a turn, modulo 1. */
typedef unsigned __int128 Phase;
enum { PHASE_BITS = 127 };
#define PHASE_UNIT 0x1p-127
#define WHOLE_TURN ((Phase)1 << PHASE_BITS)

/* `a` is held to 2 units and m < 2^53, so a phase is right to 2^54. A window is widened by more. */
#define PHASE_SLACK ((Phase)1 << 55)

/* 2^971 turns of 2^-100 still leave a fraction with more than PHASE_BITS. */
enum { TURN_BITS = 1280 };

/* The most inputs that a listing keeps when it gives up. */
enum { FEW = 16 };

/* The last convergent p / q of a whose q is at most `count`. */
typedef struct {
    Phase a;
    uint64_t count;      /* 0 until the rest is set */
    uint64_t q, inverse; /* the latter is that of p, modulo q */
    double drift;        /* q a - p */
} Convergent;

struct Lister {
    const Domain *domain;
    mpfr_t frequency;        /* 1 / turn */
    Convergent *convergents; /* the latest for each exponent field */
};

Lister *lister_new(const Domain *domain) {
    const Format format = domain->target.input->format;
    Lister *lister = g_new(Lister, 1);
    lister->domain = domain;
    lister->convergents = g_new0(Convergent, bits_field(format, format_infinity(format)));
    mpfr_init2(lister->frequency, TURN_BITS);
    exact_turn(lister->frequency, domain->target.unit);
    mpfr_ui_div(lister->frequency, 1, lister->frequency, MPFR_RNDN);
    return lister;
}

void lister_free(Lister *lister) {
    mpfr_clear(lister->frequency);
    g_free(lister->convergents);
    g_free(lister);
}

/* Of turns * 2^exponent, rounded down. */
static Phase phase_of(mpfr_srcptr turns, int exponent) {
    MPFR_DECL_INIT(scaled, TURN_BITS);
    mpfr_mul_2si(scaled, turns, exponent + PHASE_BITS, MPFR_RNDN);
    mpz_t whole;
    mpz_init(whole);
    mpfr_get_z(whole, scaled, MPFR_RNDD);
    mpz_fdiv_r_2exp(whole, whole, PHASE_BITS);
    Phase phase = 0;
    mpz_export(&phase, NULL, -1, sizeof phase, 0, 0, whole);
    mpz_clear(whole);
    return phase;
}

/* Euclid's remainders are the |q a - p|, whose sign alternates. With that sign s, and p' / q' the
 * convergent before, q p' - q' p = s, so the inverse of p is -s q'. */
static Convergent convergent_of(Phase a, uint64_t count) {
    uint64_t q = 1;
    uint64_t q_before = 0;
    Phase miss = a;
    Phase miss_before = WHOLE_TURN;
    int sign = 1;
    while (miss && miss_before / miss <= count && miss_before / miss * q + q_before <= count) {
        const uint64_t q_next = (uint64_t)(miss_before / miss) * q + q_before;
        const Phase miss_next = miss_before % miss;
        q_before = q;
        q = q_next;
        miss_before = miss;
        miss = miss_next;
        sign = -sign;
    }
    return (Convergent){a, count, q, sign > 0 ? q - q_before : q_before,
                        sign * PHASE_UNIT * (double)miss};
}

static const Convergent *convergent_for(Lister *lister, uint64_t field, uint64_t count) {
    const Format format = lister->domain->target.input->format;
    Convergent *known = &lister->convergents[field];
    if (!known->count)
        known->a = phase_of(lister->frequency, format_etiny(format) + (int)MAX(field, 1) - 1);
    if (known->count != count)
        *known = convergent_of(known->a, count);
    return known;
}

/* The inputs first + i of one binade, for each i with i a in [start, start + width], modulo 1. */
typedef struct {
    uint64_t first;
    Phase a, start, width;
} Window;

/* Appends those in the window of `count` values of i, `step` apart; or else a few, and gives false.
 */
static bool append_run(GArray *inputs, size_t limit, const Window *window, uint64_t i,
                       uint64_t step, uint64_t count) {
    const bool fits = count <= limit - inputs->len;
    for (count = fits ? count : MIN(count, FEW); count > 0 && inputs->len < limit;
         count--, i += step)
        if ((i * window->a - window->start) % WHOLE_TURN <= window->width)
            g_array_append_vals(inputs, &(uint64_t){window->first + i}, 1);
    return fits;
}

/* Since q i a = i p + i drift, i is in the window just if j + i drift is in q [start, start +
 * width], for an integer j that is i p modulo q. So each j gives a run of i, of which every q-th
 * will do.
 *
 * j is counted from the whole part of q start. Since |i drift| < 1, every figure is then under span
 * + 3. The margin is 32 times what one rounding can do to such a figure, and no end of a run takes
 * more than 8. */
static bool list_binade(const Convergent *c, const Window *window, size_t limit, GArray *inputs) {
    const Phase start = window->start;
    const uint64_t whole =
        (uint64_t)((c->q * (start >> 64) + ((Phase)c->q * (uint64_t)start >> 64)) >>
                   (PHASE_BITS - 64));
    const double fraction = PHASE_UNIT * (double)(c->q * start % WHOLE_TURN);
    const double span = PHASE_UNIT * (double)window->width * (double)c->q;
    const double margin = 0x1p-48 * (span + 3);
    const double lo = fraction - margin;
    const double hi = fraction + span + margin;
    const double last = (double)(c->count - 1);
    if (span > (double)limit)
        return false;
    for (int64_t j = (int64_t)ceil(lo - MAX(last * c->drift, 0));
         (double)j <= hi - MIN(last * c->drift, 0); j++) {
        const double ends[] = {c->drift ? (lo - (double)j) / c->drift : 0,
                               c->drift ? (hi - (double)j) / c->drift : last};
        const double from = ceil(MAX(MIN(ends[0], ends[1]), 0));
        const double to = floor(MIN(MAX(ends[0], ends[1]), last));
        if (from > to)
            continue;
        /* j is at least -1, so adding q keeps the sum from being negative. */
        const uint64_t residue = (uint64_t)((Phase)(whole + c->q + j) * c->inverse % c->q);
        const uint64_t i = (uint64_t)from + (residue + c->q - (uint64_t)from % c->q) % c->q;
        if (i <= (uint64_t)to &&
            !append_run(inputs, limit, window, i, c->q, ((uint64_t)to - i) / c->q + 1))
            return false;
    }
    return true;
}

bool box_list(Lister *lister, const Box *box, size_t limit, GArray *inputs) {
    g_auto(PoolMark) mark = pool_mark();
    const Domain *domain = lister->domain;
    const Format format = domain->target.input->format;
    const uint64_t sign = box->negative ? format_sign(format) : 0;
    const Run x = box->sides[AXIS_X];
    g_array_set_size(inputs, 0);
    if (box->one_turn)
        return append_run(inputs, limit, &(Window){.first = sign | x.lo}, 0, 1, x.hi - x.lo + 1);

    Interval phases = interval_add(interval_div(box_offsets(box), domain->turn),
                                   interval_point(box->quadrant / 4.0));
    const Phase start = phase_of(low_end(phases), 0) - PHASE_SLACK;
    const Phase width = (phase_of(high_end(phases), 0) + PHASE_SLACK - start) % WHOLE_TURN;
    for (uint64_t first = x.lo, end; first <= (uint64_t)x.hi; first = end) {
        const uint64_t field = bits_field(format, first);
        end = MIN((field + 1) * format_min_normal(format), (uint64_t)x.hi + 1);
        const Convergent *convergent = convergent_for(lister, field, end - first);
        const uint64_t m = first - (MAX(field, 1) - 1) * format_min_normal(format);
        const Window window = {sign | first, convergent->a,
                               (start - m * convergent->a) % WHOLE_TURN, width};
        if (!list_binade(convergent, &window, limit, inputs))
            return false;
    }
    return true;
}
