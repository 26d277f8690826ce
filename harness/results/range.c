#include "harness/results/range.h"

#include "harness/support/numbers.h"

Span span_overlap(Span span, uint64_t first, uint64_t end) {
    first = MAX(first, span.first);
    end = MIN(end, span.first + span.count);
    return (Span){first, end > first ? end - first : 0};
}

bool range_equal(Range a, Range b) {
    return a.lo == b.lo && a.hi == b.hi;
}

Range range_all(Format format) {
    const uint64_t largest = format_infinity(format) - 1;
    if (format.kind == FORMAT_UNSIGNED)
        return (Range){0, largest};
    if (format.kind == FORMAT_SIGNED)
        return (Range){format_sign(format) | (largest / 2 + 1), largest / 2};
    return (Range){format_sign(format) | largest, largest};
}

bool range_is_all(Format format, Range range) {
    return range_equal(range, range_all(format));
}

/* Rounds an end inward. An end past the finite values stands for the last of them. */
static uint64_t round_end(Format format, mpfr_srcptr end, bool lower) {
    const uint64_t bits = exact_round(format, end, lower ? MPFR_RNDU : MPFR_RNDD);
    const uint64_t last = lower ? range_all(format).lo : range_all(format).hi;
    if (mpfr_zero_p(end) || (format_is_integer(format) && bits == format_sign(format)))
        return 0;
    const int beyond = mpfr_cmp_d(end, bits_value(format, last));
    return (lower ? beyond < 0 : beyond > 0) ? last : bits;
}

int64_t range_place(Format format, uint64_t bits) {
    return bits_ordinal(format, bits) - bits_negative(format, bits);
}

bool range_parse(const char *text, const Type *type, Range *range, GError **error) {
    const Format format = type->format;
    g_auto(GStrv) ends = g_strsplit(text, ":", -1);
    if (g_strv_length(ends) == 1 && g_ascii_strcasecmp(g_strstrip(ends[0]), "all") == 0) {
        *range = range_all(format);
        return true;
    }
    if (g_strv_length(ends) != 2)
        return fail(error, ERROR_INPUT,
                    "the range '%s' is not 'all' or A:B, such as -pi:pi or 0:1e5", text);

    MPFR_DECL_INIT(lo, 256);
    MPFR_DECL_INIT(hi, 256);
    if (!number_parse(ends[0], lo, error) || !number_parse(ends[1], hi, error))
        return fail_within(error, "in the range '%s': ", text);
    if (mpfr_nan_p(lo) || mpfr_nan_p(hi))
        return fail(error, ERROR_INPUT, "the range '%s' ends in a NaN", text);
    if (mpfr_greater_p(lo, hi))
        return fail(error, ERROR_INPUT, "the range '%s' is reversed: write %s:%s", text, ends[1],
                    ends[0]);

    *range = (Range){round_end(format, lo, true), round_end(format, hi, false)};
    const Range all = range_all(format);
    const bool above = !range_contains(format, all, range->lo);
    if (above || !range_contains(format, all, range->hi))
        return fail(
            error, ERROR_INPUT, "the range '%s' is empty: %s ends at %s", text, type->title,
            number_decimal(format, above || !format_is_integer(format) ? all.hi : all.lo).text);
    if (range_place(format, range->lo) > range_place(format, range->hi))
        return fail(error, ERROR_INPUT,
                    "the range '%s' is empty: it lies between the %s values %s and %s", text,
                    type->title, number_hex(format, range->hi).text,
                    number_hex(format, range->lo).text);
    return true;
}

Range range_period(Target target) {
    const Format format = target.input->format;
    MPFR_DECL_INIT(half_turn, 128);
    exact_turn(half_turn, target.unit);
    mpfr_div_2ui(half_turn, half_turn, 1, MPFR_RNDN);
    const uint64_t end = exact_round(format, half_turn, MPFR_RNDD);
    return (Range){format_sign(format) | end, end};
}

Span range_side(Format format, Range range, bool negative) {
    const uint64_t outer = negative ? range.lo : range.hi;
    const uint64_t inner = negative ? range.hi : range.lo;
    if (bits_negative(format, outer) != negative)
        return (Span){0, 0};
    const uint64_t first = bits_negative(format, inner) == negative
                               ? bits_magnitude(format, inner)
                               : negative && format_is_integer(format); /* which has no -0 */
    return (Span){first, bits_magnitude(format, outer) - first + 1};
}

uint64_t range_count(Format format, Range range) {
    return range_side(format, range, true).count + range_side(format, range, false).count;
}

bool range_contains(Format format, Range range, uint64_t x) {
    if (format_is_integer(format) && x == format_sign(format))
        return false;
    return range_place(format, range.lo) <= range_place(format, x) &&
           range_place(format, x) <= range_place(format, range.hi);
}

char *range_text(Format format, Range range) {
    if (range_is_all(format, range))
        return g_strdup("all");
    if (format_is_integer(format))
        return g_strdup_printf("%.0f:%.0f", bits_value(format, range.lo),
                               bits_value(format, range.hi));
    /* "-0" would read back as the real number 0, which leaves -0 out. */
    return g_strdup_printf(
        "%s:%s", range.lo == format_sign(format) ? "-0x1p-1100" : number_hex(format, range.lo).text,
        number_hex(format, range.hi).text);
}
