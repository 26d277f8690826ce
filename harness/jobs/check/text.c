#include "harness/jobs/check/text.h"

#include "harness/jobs/check/brackets.h"
#include "harness/jobs/check/layout.h"

#include <sys/mman.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 18, NAMED_LINES = 5 };

typedef struct {
    Dump *dump;
    const Layout *layout;
    Format formats[COLUMN_COUNT];
    bool tentative; /* the type is float32 only until the rows prove to be wider */
    bool wide;      /* a number is beyond its range */
    size_t line, skipped, closing_line; /* closing: the last line of text after a row */
    size_t mark_line[2]; /* the first with a decimal point, and with a decimal comma */
    DigitCounts digits[COLUMN_COUNT];
    int pattern_width; /* of the longest bit pattern; one that is all zeros may be short */
} Reader;

/* Integer inputs are spooled as doubles, and checked as those of an array are. */
static const Type *spooled_type(const Dump *dump, int side) {
    const Type *type = dump_type(dump, side);
    return format_is_integer(type->format) ? &TYPES[TYPE_F64] : type;
}

/* A line that is no row is skipped, unless it is a damaged one. */
static bool take_other(Reader *reader, Slice line, GError **error) {
    Dump *dump = reader->dump;
    const bool blank = !slice_has(line, G_CSET_DIGITS LETTERS);
    dump->elided |= blank && memmem(line.start, line.size, "...", 3);
    const Likeness likeness = blank ? HEADING : layout_likeness(reader->layout, line);
    if (likeness == HEADING)
        return true;
    if (likeness == DAMAGED_ROW)
        return layout_read(reader->layout, line, reader->formats, (Number[COLUMN_COUNT]){0},
                           error) &&
               fail(error, ERROR_INPUT, "it looks like a row; if it is none, put # before it");
    if (dump->rows && memmem(line.start, line.size, "dtype: ", 7))
        return fail(error, ERROR_INPUT,
                    "it ends a pandas Series; if its index is the input, remove it");
    const bool doubtful = likeness == MAYBE_ROW;
    if (++reader->skipped <= NAMED_LINES || doubtful > dump->doubtful)
        dump_note(dump, "Line %zu %s was skipped: '%s'.%s", reader->line,
                  doubtful ? "may be a row, but" : "is no row, and",
                  slice_excerpt(slice_trimmed(line)).text,
                  reader->skipped == NAMED_LINES ? " No more such lines are listed." : "");
    dump->doubtful |= doubtful;
    reader->closing_line = dump->rows ? reader->line : 0;
    return true;
}

/* Appends x and y in turn to `bytes`, little-endian. */
static bool take_row(Reader *reader, const Number *numbers, GString *bytes, GError **error) {
    Dump *dump = reader->dump;
    if (reader->closing_line) {
        reader->line = reader->closing_line;
        return fail(
            error, ERROR_INPUT,
            "it is among the rows, but is not in their form; if it is no row, put # before it");
    }
    dump->rows++;
    for (int side = 0; side < COLUMN_COUNT; side++) {
        const Number *number = &numbers[side];
        const Format format = reader->formats[side];
        const bool input = side == COLUMN_X && dump->input;
        if (number->too_large && (input || !reader->tentative))
            return fail(error, ERROR_INPUT, "a number is too large for --%s %s",
                        input ? "input" : "type", dump_type(dump, side)->name);
        if (side == COLUMN_X ? format_is_integer(dump_type(dump, side)->format)
                             : dump->scale != 0) {
            if (number->kind == NUMBER_PATTERN && side == COLUMN_Y)
                return fail(error, ERROR_INPUT,
                            "with --scale, write the outputs in decimal, with their signs");
            const double value =
                number->kind == NUMBER_PATTERN ? (double)number->bits : number->value;
            g_string_append_len(bytes, (const char *)&(uint64_t){GUINT64_TO_LE(double_bits(value))},
                                sizeof value);
            continue;
        }
        dump->rounded[side] += number->rounded;
        if (number->mark && !reader->mark_line[number->mark == ','])
            reader->mark_line[number->mark == ','] = reader->line;
        if (number->kind == NUMBER_PATTERN && !input && (number->bits || number->digits.digits > 4))
            reader->pattern_width = MAX(reader->pattern_width, 4 * number->digits.digits);
        /* Every decimal is its own nearest double, so for float64 only whole numbers are exact. */
        if (number->kind == NUMBER_DECIMAL)
            digit_counts_add(&reader->digits[side], number->digits,
                             format_is_wide(format)
                                 ? number->digits.places <= 0
                                 : bits_value(format, number->bits) == number->value);
        reader->wide |= number->too_large;
        g_string_append_len(bytes, (const char *)&(uint64_t){GUINT64_TO_LE(number->bits)},
                            format.width / 8);
    }
    return true;
}

/* Whether rows that were read as float32 are float64. The outputs show what the program computes
 * in. Inputs may have been typed, as 3.14159265 is, so they count only if they are as long as a
 * printed double, and the outputs have not the 7 to 9 digits of a printed float. */
static bool is_wide(const Reader *reader) {
    const uint64_t *rounded = reader->dump->rounded;
    const int x = reader->digits[COLUMN_X].digits; /* 0 for hex floats */
    const int y = reader->digits[COLUMN_Y].digits;
    if (reader->pattern_width && !reader->wide)
        return reader->pattern_width > 32;
    return reader->wide || rounded[COLUMN_Y] ||
           (rounded[COLUMN_X] && !reader->dump->input && (!x || x > 15) && (y < 7 || y > 9));
}

/* Spools the rows. If the type is tentative, stops once it proves wrong. */
static bool read_lines(Reader *reader, Slice text, const Input *input, GError **error) {
    const Layout *layout = reader->layout;
    g_autoptr(GString) bytes = g_string_new(NULL);
    for (Slice rest = text, line; line_take(&rest, &line, &(Slice){0});) {
        Number numbers[COLUMN_COUNT];
        const bool row = line.start >= text.start + layout->head.size &&
                         layout_read(layout, line, reader->formats, numbers, NULL);
        reader->line++;
        if (!(row ? take_row(reader, numbers, bytes, error) : take_other(reader, line, error))) {
            g_prefix_error(error, "line %zu: ", reader->line);
            return false;
        }
        if (bytes->len < BLOCK_BYTES && rest.size)
            continue;
        if (reader->tentative && is_wide(reader))
            break;
        if (!spool_write(reader->dump->columns->file, bytes->str, bytes->len, error))
            return false;
        g_string_truncate(bytes, 0);
        /* This keeps memory small; the pages stay readable. */
        madvise(g_mapped_file_get_contents(input->mapped), input->size, MADV_DONTNEED);
    }
    return true;
}

bool text_read(Dump *dump, Input *input, const char *columns, GError **error) {
    Slice text;
    g_autoptr(GString) table = g_string_new(NULL);
    g_autofree Layout *layout = g_new0(Layout, 1);
    if (!input_text(input, &text.start, &text.size, error) ||
        !brackets_to_table(text, columns, table, error))
        return false;
    text = table->len ? (Slice){table->str, table->len} : text;
    if (!layout_find(text, columns, layout, dump, error) ||
        (dump->columns->file = spool_open(error)) < 0)
        return false;

    const Dump before = *dump;
    const int notes = (int)dump->notes->len;
    Reader reader = {0};
    for (int pass = 0; pass == 0 || (reader.tentative && is_wide(&reader)); pass++) {
        *dump = before;
        g_ptr_array_set_size(dump->notes, notes);
        lseek(dump->columns->file, 0, SEEK_SET);
        dump->type = before.type ? before.type : &TYPES[pass ? TYPE_F64 : TYPE_F32];
        reader = (Reader){dump,
                          layout,
                          {spooled_type(dump, COLUMN_X)->format, dump->type->format},
                          .tentative = !before.type && !pass};
        if (!read_lines(&reader, text, input, error))
            return false;
    }
    if (!before.type)
        dump->type_source = reader.pattern_width ? "bit patterns"
                            : reader.tentative   ? "assumed"
                                                 : "digits";
    const int width = dump->type->format.width;
    const int input_width = reader.formats[COLUMN_X].width;
    for (int side = 0; side < COLUMN_COUNT; side++) {
        dump->columns[side] =
            (Column){before.columns->file, side * input_width / 8, (input_width + width) / 8,
                     reader.formats[side].width, .stored = spooled_type(dump, side)};
        dump->printed[side] = printed_judge(reader.formats[side], &reader.digits[side],
                                            side == COLUMN_X, table->len > 0);
    }
    if (reader.pattern_width && 2 * reader.pattern_width <= width)
        return fail(error, ERROR_INPUT,
                    "the bit patterns have %d hex digits, too few for %s; those of --type f16 or "
                    "--type bf16 have 4",
                    reader.pattern_width / 4, dump->type->title);
    if (reader.mark_line[1] && reader.mark_line[0])
        return fail(error, ERROR_INPUT,
                    "line %zu has a number with a comma, and line %zu one with a point: use one "
                    "decimal mark, and no thousands separators",
                    reader.mark_line[1], reader.mark_line[0]);
    if (reader.mark_line[1])
        dump_note(dump, "A comma within a number is read as a decimal comma.");
    return dump->rows || fail(error, ERROR_INPUT, "it has no rows");
}
