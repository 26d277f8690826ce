/* The listing of a box's inputs, against a walk through every float, and against MPFR's remainders.
 */
#include "harness/jobs/prove/listing.h"
#include "harness/support/order.h"
#include "reference/exact.h"
#include "reference/hard.h"
#include "reference/tile.h"
#include "tests/prove/place.h"

enum { LIMIT = 1 << 16 };

static Target target_in(int type, const Unit *unit) {
    return target_of(&FUNCTIONS[FN_SIN], &TYPES[type], unit);
}

/* The same inputs as a walk finds, for short runs of magnitudes at any size, and windows of any
 * width. */
static void assert_same_as_walk(const Unit *unit) {
    enum { BOXES = 150, RUN = 3000 };
    const Domain domain = domain_of(target_in(TYPE_F32, unit));
    g_autoptr(Lister) lister = lister_new(&domain);
    g_autoptr(GArray) listed = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    guint total = 0;
    for (int i = 0; i < BOXES; i++) {
        const int field = i % 2 ? g_test_rand_int_range(130, 160) : g_test_rand_int_range(160, 254);
        const int64_t first = ((int64_t)field << 23) - g_test_rand_int_range(0, 2 * RUN);
        const Place centre = place_of(domain.target, first + RUN / 2);
        const double width = ldexp(unit_turn(unit) * M_SQRT1_2, -g_test_rand_int_range(5, 14));
        const double eighth = unit_turn(unit) / 8 * 0.999;
        const double lo = fmax(centre.offset - width, -eighth);
        const double hi = fmax(fmin(centre.offset + width, eighth), lo);
        const Box box = {{{first, first + RUN}, {offset_ordinal(lo), offset_ordinal(hi)}},
                         .quadrant = centre.quadrant};
        g_assert_true(box_list(lister, &box, LIMIT, listed));
        g_array_sort(listed, order_bits);
        guint next = 0;
        for (uint64_t x = first; x <= (uint64_t)first + RUN; x++) {
            const bool found = next < listed->len && g_array_index(listed, uint64_t, next) == x;
            if (found != box_holds(&box, place_of(domain.target, x)))
                g_error("%a %s is %s, of offsets from %a to %a", bits_float(x), unit->name,
                        found ? "listed" : "left out", lo, hi);
            next += found;
        }
        g_assert_cmpuint(next, ==, listed->len);
        total += next;
    }
    g_assert_cmpuint(total, >, BOXES);
}

static void test_floats(void) {
    pool_open();
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        assert_same_as_walk(&UNITS[unit]);
    pool_close();
}

/* A box as thin as can be, over all magnitudes, lists the double that it was made for. */
static void test_doubles(void) {
    pool_open();
    const Domain domain = domain_of(target_in(TYPE_F64, &UNITS[UNIT_RAD]));
    g_autoptr(Lister) lister = lister_new(&domain);
    g_autoptr(GArray) listed = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_autofree uint64_t *hard = NULL;
    const size_t count = hard_inputs(domain.target, &hard);
    const Run all = {(int64_t)double_bits(1), (int64_t)double_bits(DBL_MAX)};
    for (size_t i = count - 1; hard[i] >= (uint64_t)all.lo; i -= 7) {
        const uint64_t x = i % 2 ? hard[i] : all.lo + random_bits(1, i) % (all.hi - all.lo);
        const Place place = place_of(domain.target, x);
        const int64_t offset = offset_ordinal(place.offset);
        const Box box = {{all, {offset - 1, offset + 1}}, .quadrant = place.quadrant};
        g_assert_true(box_list(lister, &box, LIMIT, listed));
        g_array_sort(listed, order_bits);
        g_assert_true(g_array_binary_search(listed, &x, order_bits, NULL));
    }
    const Box crowded = {{all, {offset_ordinal(0.5), offset_ordinal(0.5 + 1e-12)}}, .quadrant = 1};
    g_assert_false(box_list(lister, &crowded, LIMIT, listed));
    pool_close();
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prove/listing/floats", test_floats);
    g_test_add_func("/prove/listing/doubles", test_doubles);
    return g_test_run();
}
