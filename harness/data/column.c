#include "harness/data/column.h"

#include "harness/results/range.h"
#include "harness/support/numbers.h"
#include "reference/score.h"

#include <errno.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16 };

uint64_t nearest_bits(Format format, double value) {
    if (format_is_wide(format))
        return double_bits(value);
    if (isnan(value))
        return format_infinity(format) | format_min_normal(format) >> 1;
    const uint64_t sign = signbit(value) ? format_sign(format) : 0;
    const int64_t own = pattern_exponent(double_bits(fabs(value)));
    const int64_t exponent = larger(own, format_emin(format));
    if (own > format_emax(format))
        return sign | format_infinity(format);
    const double steps = fabs(value) * power_of_two(format.precision - 1 - exponent);
    const double whole = (steps + UNSIGNED_ROUNDER) - UNSIGNED_ROUNDER;
    /* The hidden bit of `whole`, and any carry, add to the exponent field. */
    return sign | (((uint64_t)(exponent - format_emin(format)) << (format.precision - 1)) +
                   (uint64_t)whole);
}

/* Eight bytes are loaded whatever the width, so the buffer has that many to spare. */
static bool read_stored(const Column *column, uint64_t first, size_t count, uint64_t *values,
                        GError **error) {
    unsigned char bytes[READ_BYTES + sizeof *values] = {0};
    const int spare = 64 - column->width;
    const size_t size = (size_t)column->width / 8;
    const size_t at_once = 1 + (READ_BYTES - size) / column->stride;
    for (size_t done = 0; done < count; done += at_once) {
        const size_t part = MIN(at_once, count - done);
        const size_t wanted = (part - 1) * column->stride + size;
        const off_t place = (off_t)(column->offset + (first + done) * column->stride);
        const ssize_t got = TEMP_FAILURE_RETRY(pread(column->input->file, bytes, wanted, place));
        if (got != (ssize_t)wanted)
            return fail(error, ERROR_INPUT, "cannot read %s: %s", column->input->name,
                        got < 0 ? g_strerror(errno) : "it was cut short while being read");
        for (size_t i = 0; i < part; i++) {
            uint64_t word;
            memcpy(&word, bytes + i * column->stride, sizeof word);
            values[done + i] = column->big_endian ? GUINT64_FROM_BE(word) >> spare
                                                  : GUINT64_FROM_LE(word) << spare >> spare;
        }
    }
    return true;
}

static long double stored_value(const Column *column, uint64_t bits) {
    if (column->stored)
        return bits_value(column->stored->format, bits);
    const bool negative = column->is_signed && bits >> (column->width - 1);
    return (long double)bits - (negative ? ldexpl(1, column->width) : 0);
}

static bool convert(const Column *column, long double value, uint64_t *bits, uint64_t *rounded,
                    GError **error) {
    const Format to = column->type->format;
    const char *title = column->type->title;
    if (column->scale) {
        *bits = double_bits((double)(value - column->zero) / column->scale);
        return true;
    }
    *bits = format_is_integer(to) && value == 0 ? 0 : nearest_bits(to, (double)value);
    const bool held = bits_value(to, *bits) == value;
    if (format_is_integer(to) && (!held || !range_contains(to, range_all(to), *bits)))
        return fail(error, ERROR_INPUT, "the input %.12Lg is no %s value", value, title);
    if (held || !isfinite(value))
        return true;
    ++*rounded;
    if (!bits_finite(to, *bits))
        return fail(error, ERROR_INPUT, "%.9Lg is too large for %s", value, column->type->name);
    return !column->exact ||
           fail(error, ERROR_INPUT,
                "the input %.0Lf is no %s value, as the outputs are: save the inputs as the floats "
                "that the function was given, or give their --input",
                value, title);
}

bool column_read(const Column *column, uint64_t first, size_t count, uint64_t *values,
                 uint64_t *rounded, GError **error) {
    if (column->input && !read_stored(column, first, count, values, error))
        return false;
    for (size_t i = 0; i < count && (column->stored != column->type || column->scale); i++) {
        const long double value = column->input ? stored_value(column, values[i]) : first + i;
        if (!convert(column, value, &values[i], rounded, error))
            return fail_within(error, "%s, row %s: ", column->input ? column->input->name : "table",
                               number_count(first + i + 1).text);
    }
    return true;
}
