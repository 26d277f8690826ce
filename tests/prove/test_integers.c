/* The prover's integers against C's, for random chains of operations on a short run of values. */
#include "harness/jobs/prove/integers.h"

enum { CHAINS = 200000, CHAIN_LENGTH = 4 };

static const PtxType WORD_TYPES[] = {PTX_U16, PTX_U32, PTX_S32, PTX_U64, PTX_S64};

static __int128 value_as(uint64_t bits, PtxType type) {
    const unsigned spare = 64 - ptx_type_width(type);
    return type_is_signed(type) ? (__int128)((int64_t)(bits << spare) >> spare)
                                : (__int128)(bits << spare >> spare);
}

/* Mostly a run of ones, as masks, scales and exponents are. */
static uint64_t any_bits(void) {
    const uint64_t run = UINT64_MAX >> g_test_rand_int_range(0, 64) << g_test_rand_int_range(0, 40);
    const uint64_t choices[] = {run, ~run, run & -run, (uint64_t)g_test_rand_int_range(-400, 400)};
    return choices[g_test_rand_int_range(0, 4)];
}

/* Where it is still in terms of the first atom, it must be just that value. */
static bool may_be(Integer a, uint64_t bits, PtxType type, const Atom *atom, int64_t at) {
    const View view = integer_view(a, type);
    const __int128 value = value_as(bits, type);
    const uint64_t known = a.valid == 64 ? UINT64_MAX : ((uint64_t)1 << a.valid) - 1;
    const bool tied = a.scale == 0 || a.atom == atom || a.atom->form;
    const int64_t own = a.scale && a.atom->form ? at >> a.atom->shift : at;
    return view.lo <= value && value <= view.hi &&
           (!tied || !((a.scale * own + a.offset - bits) & known));
}

static bool step_is_right(Integer *a, uint64_t *bits, PtxType type, const Atom *atom, int64_t at) {
    const uint64_t operand = any_bits();
    const __int128 value = value_as(*bits, type);
    const __int128 divisor = operand ? operand : 1;
    const int operation = g_test_rand_int_range(0, 5);
    const uint64_t results[] = {value + operand, (uint64_t)value * operand, value & operand,
                                value / divisor - (value % divisor < 0), value + at};
    const Integer given = integer_as(*a, type);
    *bits = value_as(results[operation], type);
    Path path = {.turns = atom->form};
    do {
        *a = integer_as(operation == 0   ? integer_add(given, integer_constant(operand))
                        : operation == 1 ? integer_times(given, operand)
                        : operation == 2 ? integer_and(&path, given, operand, type)
                        : operation == 3 ? integer_floor_divide(given, type, divisor)
                                         : integer_add(given, (Integer){atom, 1, 0, 64}),
                        type);
        if (may_be(*a, *bits, type, atom, at))
            return true;
    } while (path_next(&path));
    g_test_message(
        "operation %d with %#lx in type %d, on %#lx * (%ld to %ld) + %#lx in %d bits, at %ld",
        operation, operand, type, given.scale, atom->lo, atom->hi, given.offset, given.valid, at);
    return false;
}

static void test_chains(void) {
    pool_open();
    for (int i = 0; i < CHAINS; i++) {
        g_auto(PoolMark) mark = pool_mark();
        const int64_t lo = (int64_t)(any_bits() >> 2);
        const int64_t span = (int64_t)1 << g_test_rand_int_range(0, 36);
        const int64_t at = lo + (g_test_rand_bit() ? span
                                                   : (uint32_t)g_test_rand_int() % span *
                                                         (g_test_rand_bit() != 0));
        const Format format = {i % 2 ? 64 : 0, 53, FORMAT_FLOAT};
        const Atom atom = {lo, lo + span, form_number(1), format, 0};
        Integer a = {&atom, 1, 0, 64};
        uint64_t bits = (uint64_t)at;
        for (int k = 0; k < CHAIN_LENGTH; k++)
            g_assert_true(step_is_right(
                &a, &bits, WORD_TYPES[g_test_rand_int_range(0, G_N_ELEMENTS(WORD_TYPES))], &atom,
                at));
    }
    pool_close();
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prove/integers/chains", test_chains);
    return g_test_run();
}
