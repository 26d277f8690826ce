#include "harness/jobs/hunt/intervals.h"

#include "harness/sweep/plan.h"
#include "reference/exact.h"

/* A fresh interval is this share of a turn, or of its own magnitude if that is less: short enough
 * to tell the phases apart at which the result is just below a power of two. */
#define FRESH_SHARE 0x1p-9

uint64_t space_draw(SearchSpace *space, uint64_t limit) {
    return (uint64_t)((__uint128_t)random_bits(space->seed, space->draws++) * limit >> 64);
}

static double uniform(SearchSpace *space) {
    return ldexp((double)space_draw(space, (uint64_t)1 << 53), -53);
}

static Span side_of(const SearchSpace *space, uint64_t sign) {
    return range_side(space->target.input->format, space->range, sign != 0);
}

/* The part of one side of the range that lies in a binade. */
static Span within_binade(const SearchSpace *space, uint64_t sign, int binade) {
    const Format format = space->target.input->format;
    return span_overlap(side_of(space, sign), binade_start(format, binade),
                        binade_start(format, binade + 1));
}

/* About `width` of the real line around `centre`, moved or cut to fit the range and one binade. */
static Tile tile_around(SearchSpace *space, uint64_t sign, double centre, double width,
                        uint32_t count) {
    const Format format = space->target.input->format;
    const Span side = side_of(space, sign);
    const uint64_t nearest = exact_round_double(format, fabs(centre), MPFR_RNDN);
    const uint64_t middle = CLAMP(nearest, side.first, side.first + side.count - 1);
    const Span room = within_binade(space, sign, binade_of(format, middle));
    const double values = fmax(width / (double)bits_spacing(format, middle), count);
    const uint64_t size = values < (double)room.count ? (uint64_t)values : room.count;
    const uint64_t offset =
        MIN(middle - room.first - MIN(size / 2, middle - room.first), room.count - size);
    return tile_over((Span){room.first + offset, size}, sign, MIN(count, size),
                     space_draw(space, UINT64_MAX));
}

/* A side and a binade of the range. Half of the time it is a busy one, if there is any. */
static Span any_binade(SearchSpace *space, uint64_t *sign) {
    const Format format = space->target.input->format;
    const bool negative =
        side_of(space, 1).count && (!side_of(space, 0).count || space_draw(space, 2));
    *sign = negative ? format_sign(format) : 0;
    const Span side = side_of(space, *sign);
    int lowest = binade_of(format, side.first);
    int highest = binade_of(format, side.first + side.count - 1);
    const int busy_lowest = MAX(lowest, BUSY_FROM - format_etiny(format));
    const int busy_highest = MIN(highest, BUSY_BELOW - 1 - format_etiny(format));
    if (busy_lowest <= busy_highest && space_draw(space, 2)) {
        lowest = busy_lowest;
        highest = busy_highest;
    }
    return within_binade(space, *sign,
                         lowest + (int)space_draw(space, (uint64_t)highest - lowest + 1));
}

Tile interval_binade(SearchSpace *space, uint32_t count) {
    uint64_t sign;
    const Span span = any_binade(space, &sign);
    return tile_over(span, sign, MIN(count, span.count), space_draw(space, UINT64_MAX));
}

Tile interval_fresh(SearchSpace *space, uint32_t count) {
    uint64_t sign;
    const Span span = any_binade(space, &sign);
    const double centre =
        bits_value(space->target.input->format, span.first + space_draw(space, span.count));
    return tile_around(space, sign, centre,
                       FRESH_SHARE * fmin(unit_turn(space->target.unit), 8 * centre), count);
}

/* An angle with the same |sin| and |cos| as x, up to eight times as large or as small. */
static double same_phase(SearchSpace *space, double x) {
    const double half_turn = unit_turn(space->target.unit) / 2;
    const double periods = floor((x / half_turn + 1) * exp2(6 * uniform(space) - 3));
    const double phase = fmod(x, half_turn);
    return periods * half_turn + (space_draw(space, 2) ? phase : half_turn - phase);
}

Tile interval_child(SearchSpace *space, const Tile *parent, uint32_t count) {
    const Format format = space->target.input->format;
    const double low = bits_value(format, parent->first);
    const double width =
        (double)(bits_spacing(format, parent->first) * tile_stratum(parent, parent->count));
    const double near = low + width * (1.5 * uniform(space) - 0.25);
    const double moved = space_draw(space, 3) == 0 ? same_phase(space, fabs(near)) : near;
    const bool inside = range_contains(
        format, space->range, exact_round_double(format, fabs(moved), MPFR_RNDN) | parent->sign);
    return tile_around(space, parent->sign, inside ? moved : near,
                       width * exp2(3 * uniform(space) - 1.75), count);
}
