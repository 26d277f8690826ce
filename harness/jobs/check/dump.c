#include "harness/jobs/check/dump.h"

#include "harness/jobs/check/arrays.h"
#include "harness/jobs/check/foreign.h"
#include "harness/jobs/check/npy.h"
#include "harness/jobs/check/text.h"
#include "harness/results/range.h"
#include "harness/support/numbers.h"

#include <errno.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16 };

Dump *dump_new(const char *name) {
    Dump *dump = g_new0(Dump, 1);
    dump->name = g_strdup(name);
    dump->type_source = "given";
    dump->columns[COLUMN_X].file = dump->columns[COLUMN_Y].file = -1;
    dump->notes = g_ptr_array_new_with_free_func(g_free);
    return dump;
}

Dump *dump_open(const char *first, const char *second, const DumpOptions *options, GError **error) {
    if (second && g_str_equal(first, "-") && g_str_equal(second, "-"))
        return fail_null(error, ERROR_INPUT, "only one of the two files can be standard input");
    if (second && options->columns)
        return fail_null(error, ERROR_INPUT, "--columns picks from one file, not from two");
    g_autoptr(Input) one = input_open(first, error);
    g_autoptr(Input) two = one && second ? input_open(second, error) : NULL;
    if (!one || (second && !two))
        return NULL;
    const bool raw = two && options->type;
    if (!foreign_refuse(one, raw, error) || (two && !foreign_refuse(two, raw, error)))
        return NULL;

    g_autoptr(Dump) dump = dump_new((two ? two : one)->name);
    dump->type = options->scale ? &TYPES[TYPE_F64] : options->type;
    dump->input = options->input;
    dump->input_given = options->input != NULL;
    dump->scale = options->scale;
    dump->breadth = options->breadth;
    const bool npy =
        input_starts_with(one, NPY_MAGIC) && (!two || input_starts_with(two, NPY_MAGIC));
    if (dump->breadth > 1 && (options->columns || !npy))
        return fail_null(error, ERROR_INPUT,
                         "with --for, give a .npy array with a row for each position and a column "
                         "for each value, after a .npy of positions unless they count from 0; "
                         "--columns does not apply");
    const bool text = !two && !npy;
    if (text && !input_is_text(one))
        return fail_null(error, ERROR_INPUT,
                         "%s is neither text nor .npy: write the inputs and the outputs with "
                         "numpy.save, or as two files of bare values",
                         one->name);
    const bool opened = dump->breadth > 1
                            ? arrays_open_grid(dump, two ? one : NULL, two ? two : one, error)
                        : two  ? arrays_open_pair(dump, one, two, error)
                        : text ? text_read(dump, one, options->columns, error)
                               : arrays_open_table(dump, one, options->columns, error);
    if (text && !opened)
        g_prefix_error(error, "%s: ", one->name);
    dump->input = dump_type(dump, COLUMN_X);
    return opened ? g_steal_pointer(&dump) : NULL;
}

void dump_free(Dump *dump) {
    if (!dump)
        return;
    const int x = dump->columns[COLUMN_X].file;
    const int y = dump->columns[COLUMN_Y].file;
    if (x >= 0)
        close(x);
    if (y >= 0 && y != x)
        close(y);
    g_ptr_array_unref(dump->notes);
    g_free(dump->name);
    g_free(dump);
}

Dump dump_column(const Dump *dump, uint64_t column) {
    Dump view = *dump;
    view.columns[COLUMN_Y].offset += column * dump->step;
    return view;
}

const Type *dump_type(const Dump *dump, int side) {
    return side == COLUMN_X && dump->input ? dump->input : dump->type;
}

void dump_note(Dump *dump, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_ptr_array_add(dump->notes, g_strdup_vprintf(format, values));
    va_end(values);
}

uint64_t dump_round(Format format, double value) {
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

uint64_t dump_parts(const Dump *dump) {
    return (dump->rows + PART_ROWS - 1) / PART_ROWS;
}

/* Eight bytes are loaded whatever the width, so the buffer has that many to spare. */
static bool read_column(const Dump *dump, const Column *column, uint64_t first, size_t count,
                        uint64_t *values, GError **error) {
    if (column->counted) {
        for (size_t i = 0; i < count; i++)
            values[i] = first + i;
        return true;
    }
    unsigned char bytes[READ_BYTES + sizeof *values] = {0};
    const int spare = 64 - column->width;
    const size_t size = (size_t)column->width / 8;
    const size_t at_once = 1 + (READ_BYTES - size) / column->stride;
    for (size_t done = 0; done < count; done += at_once) {
        const size_t part = MIN(at_once, count - done);
        const size_t wanted = (part - 1) * column->stride + size;
        const ssize_t got =
            TEMP_FAILURE_RETRY(pread(column->file, bytes, wanted,
                                     (off_t)(column->offset + (first + done) * column->stride)));
        if (got != (ssize_t)wanted)
            return fail(error, ERROR_INPUT, "cannot read %s: %s", dump->name,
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

static bool convert_column(const Dump *dump, int side, uint64_t first, size_t count,
                           uint64_t *values, uint64_t *rounded, GError **error) {
    const Type *type = dump_type(dump, side);
    const Format to = type->format;
    for (size_t i = 0; i < count; i++) {
        const long double value = stored_value(&dump->columns[side], values[i]);
        if (side == COLUMN_Y && dump->scale) {
            values[i] = double_bits((double)value / dump->scale);
            continue;
        }
        values[i] = format_is_integer(to) && value == 0 ? 0 : dump_round(to, (double)value);
        if (format_is_integer(to) &&
            (bits_value(to, values[i]) != value || !range_contains(to, range_all(to), values[i])))
            return fail(error, ERROR_INPUT, "%s, row %s: the input %.12Lg is no %s value",
                        dump->name, number_count(first + i + 1).text, value, type->title);
        if (!isfinite(value) || bits_value(to, values[i]) == value)
            continue;
        if (rounded)
            rounded[side]++;
        if (!bits_finite(to, values[i]))
            return fail(error, ERROR_INPUT, "%s, row %s: %.9Lg is too large for %s", dump->name,
                        number_count(first + i + 1).text, value, type->name);
        if (!g_str_equal(dump->type_source, "given") && !dump->input_given)
            return fail(error, ERROR_INPUT,
                        "%s, row %s: the input %.0Lf is no %s value, as the outputs are: save the "
                        "inputs as the floats that the function was given, or give their --input",
                        dump->name, number_count(first + i + 1).text, value, dump->type->title);
    }
    return true;
}

bool dump_read_side(const Dump *dump, int side, uint64_t first, size_t count, uint64_t *values,
                    uint64_t *rounded, GError **error) {
    const Column *column = &dump->columns[side];
    const bool as_stored =
        column->stored == dump_type(dump, side) && !(side == COLUMN_Y && dump->scale);
    return read_column(dump, column, first, count, values, error) &&
           (as_stored || convert_column(dump, side, first, count, values, rounded, error));
}

Rows *dump_read(const Dump *dump, uint64_t part, uint64_t *rounded, GError **error) {
    const uint64_t first = part * PART_ROWS;
    g_autofree Rows *rows = g_new(Rows, 1);
    rows->count = MIN(dump->rows - first, PART_ROWS);
    return dump_read_side(dump, COLUMN_X, first, rows->count, rows->xs, rounded, error) &&
                   dump_read_side(dump, COLUMN_Y, first, rows->count, rows->ys, rounded, error)
               ? g_steal_pointer(&rows)
               : NULL;
}
