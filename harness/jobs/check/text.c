#include "harness/jobs/check/text.h"

#include "harness/jobs/check/brackets.h"
#include "harness/jobs/check/layout.h"

#include <fcntl.h>
#include <unistd.h>

/* Parts of this size are parsed side by side. */
enum { PART_BYTES = 1 << 19 };

enum { FIRST_POINT, FIRST_COMMA, FIRST_TOO_LARGE, FIRST_COUNT };

/* What some lines hold. */
typedef struct {
    Slice text; /* what is left to read */
    size_t lines, rows, passed_over;
    size_t first[FIRST_COUNT]; /* the line of the first such number, from 1; or 0 */
    DigitCounts digits[COLUMN_COUNT];
    uint64_t rounded[COLUMN_COUNT];
    int pattern_width;  /* of the longest bit pattern; one that is all zeros may be short */
    bool elided, ended; /* ended: at a line that is no row, which is left in `text` */
} Part;

static uint64_t add_number(Part *part, const Number *number, int side, Format format) {
    uint64_t bits;
    bool rounded;
    const bool fits = cell_bits(number, format, &bits, &rounded);
    size_t *first = &part->first[fits ? number->mark == ',' : FIRST_TOO_LARGE];
    *first = !*first && (number->mark || !fits) ? part->lines : *first;
    part->rounded[side] += rounded || !fits;
    if (number->kind == NUMBER_PATTERN && (number->pattern || number->digits.digits > 4))
        part->pattern_width = MAX(part->pattern_width, 4 * number->digits.digits);
    /* Every decimal is its own nearest double, so for binary64 only whole numbers are exact. */
    const bool exact = format_is_wide(format) ? number->digits.places <= 0
                                              : bits_value(format, bits) == number->value;
    if (number->kind == NUMBER_DECIMAL)
        digit_counts_add(&part->digits[side], number->digits, exact);
    return GUINT64_TO_LE(bits);
}

/* Among the rows may stand comments, lines without a letter or digit, and repeats of the head. */
static bool pass_over(Part *part, Slice line, Slice comment, Slice head) {
    bool known = !slice_has(line, G_CSET_DIGITS LETTERS);
    part->elided |= known && memmem(line.start, line.size, "...", 3);
    part->passed_over += comment.size > 0 && known;
    for (Slice above; !known && line_take(&head, &above, &comment);) {
        known = slice_equal(above, line);
        part->passed_over += known;
    }
    return known;
}

/* Appends x and y in turn to `values`, little-endian. */
static Part parse_part(Slice text, const Layout *layout, Format format, GString *values) {
    Part part = {.text = text};
    for (Slice line, comment; line_take(&text, &line, &comment); part.text = text) {
        Number numbers[COLUMN_COUNT];
        const bool row = line.size && layout_read(layout, line, numbers, NULL);
        part.ended = !row && !pass_over(&part, line, comment, layout->head);
        if (part.ended)
            break;
        part.lines++;
        part.rows += row;
        for (int side = 0; row && side < COLUMN_COUNT; side++) {
            const uint64_t bits = add_number(&part, &numbers[side], side, format);
            g_string_append_len(values, (const char *)&bits, format.width / 8);
        }
    }
    return part;
}

static void add_part(Part *total, const Part *part) {
    for (int i = 0; i < FIRST_COUNT; i++)
        if (!total->first[i] && part->first[i])
            total->first[i] = total->lines + part->first[i];
    for (int side = 0; side < COLUMN_COUNT; side++) {
        digit_counts_merge(&total->digits[side], &part->digits[side]);
        total->rounded[side] += part->rounded[side];
    }
    total->text = slice_through(part->text, total->text);
    total->lines += part->lines;
    total->rows += part->rows;
    total->passed_over += part->passed_over;
    total->pattern_width = MAX(total->pattern_width, part->pattern_width);
    total->elided |= part->elided;
    total->ended = part->ended;
}

/* The text from the first line that begins after `offset`; for 0, all of it. */
static Slice lines_after(Slice text, size_t offset) {
    Slice rest = slice_after(text, MIN(offset, text.size));
    if (offset)
        line_take(&rest, &(Slice){0}, &(Slice){0});
    return rest;
}

/* Spools the rows up to the first other line. If `tentative`, stops once digits are lost. */
static bool parse_rows(const Layout *layout, const Input *input, bool tentative, const Dump *dump,
                       Part *total, GError **error) {
    const Slice text = total->text;
    bool good = true;
    _Atomic bool stop = false;
#pragma omp parallel for ordered schedule(dynamic) if (text.size > PART_BYTES)
    for (size_t offset = 0; offset < text.size; offset += PART_BYTES) {
        g_autoptr(GString) values = g_string_new(NULL);
        Slice own = stop ? slice_of("") : lines_after(text, offset);
        own.size -= stop ? own.size : lines_after(text, offset + PART_BYTES).size;
        const Part part = parse_part(own, layout, dump->type->format, values);
#pragma omp ordered
        if (!stop) {
            add_part(total, &part);
            good = spool_write(dump->columns[COLUMN_X].file, values->str, values->len, error);
            stop = !good || part.ended ||
                   (tentative && part.rounded[COLUMN_X] + part.rounded[COLUMN_Y]);
            input_release(input, offset);
        }
    }
    return good;
}

/* Without --type, the rows are read as binary32, and again as binary64 if that loses digits. */
static bool read_rows(const Layout *layout, const Input *input, Dump *dump, Part *total,
                      GError **error) {
    const bool given = dump->type;
    const Part start = *total;
    const int spool = dump->columns[COLUMN_X].file = spool_open(error);
    dump->type = given ? dump->type : &TYPES[TYPE_F32];
    if (spool < 0 || !parse_rows(layout, input, !given, dump, total, error))
        return false;
    const bool lost =
        total->rounded[COLUMN_X] || total->rounded[COLUMN_Y] || total->pattern_width > 32;
    if (!given)
        dump->type_source = total->pattern_width ? "bit patterns" : lost ? "digits" : "assumed";
    if (!given && lost) {
        dump->type =
            &TYPES[total->pattern_width && total->pattern_width <= 32 ? TYPE_F32 : TYPE_F64];
        *total = start;
        lseek(spool, 0, SEEK_SET);
        if (!parse_rows(layout, input, false, dump, total, error))
            return false;
    }
    const int width = dump->type->format.width;
    for (int side = 0; side < COLUMN_COUNT; side++)
        dump->columns[side] = (Column){side ? fcntl(spool, F_DUPFD_CLOEXEC, 0) : spool,
                                       side * width / 8, width / 4, width, .stored = dump->type};
    if (total->first[FIRST_TOO_LARGE])
        return fail(error, ERROR_INPUT, "line %zu: a number is too large for --type %s",
                    total->first[FIRST_TOO_LARGE], dump->type->name);
    if (total->pattern_width && 2 * total->pattern_width <= width)
        return fail(error, ERROR_INPUT,
                    "the bit patterns have %d hex digits, too few for %s; those of --type f16 or "
                    "--type bf16 have 4",
                    total->pattern_width / 4, dump->type->title);
    return !total->first[FIRST_POINT] || !total->first[FIRST_COMMA] ||
           fail(error, ERROR_INPUT,
                "line %zu has a number with a comma, and line %zu one with a point: use one "
                "decimal mark, and no thousands separators",
                total->first[FIRST_COMMA], total->first[FIRST_POINT]);
}

/* What follows the rows must be text. If a row comes after it, its first line is at fault. */
static bool read_tail(const Layout *layout, const Part *total, Dump *dump, GError **error) {
    Number numbers[COLUMN_COUNT];
    Slice first = {0};
    size_t number = total->lines + 1;
    for (Slice rest = total->text, line, comment; line_take(&rest, &line, &comment); number++) {
        first = first.start ? first : line;
        if (!total->rows || layout_read(layout, line, numbers, NULL))
            return layout_skip(layout, first, total->lines + 1, true, dump, error);
        if (!layout_skip(layout, line, number, false, dump, error))
            return false;
    }
    return total->rows || fail(error, ERROR_INPUT, "it has no rows");
}

bool text_read(Dump *dump, Input *input, const char *columns, GError **error) {
    Slice text;
    g_autoptr(GString) table = g_string_new(NULL);
    g_autofree Layout *layout = g_new0(Layout, 1);
    if (!input_text(input, &text.start, &text.size, error) ||
        !brackets_to_table(text, table, dump, error))
        return false;
    text = table->len ? (Slice){table->str, table->len} : text;
    if (!layout_find(text, columns, layout, dump, error))
        return false;
    Part total = {.text = slice_after(text, layout->head.size), .lines = layout->head_lines};
    if (!read_rows(layout, input, dump, &total, error) || !read_tail(layout, &total, dump, error))
        return false;
    dump->elided |= total.elided;
    if (total.passed_over)
        dump_note(dump, "Comments and repeated headers among the rows: %zu.", total.passed_over);
    if (total.first[FIRST_COMMA])
        dump_note(dump, "A comma within a number is read as a decimal comma.");
    dump->rows = total.rows;
    memcpy(dump->rounded, total.rounded, sizeof dump->rounded);
    for (int side = 0; side < COLUMN_COUNT; side++)
        dump->printed[side] = printed_judge(dump->type->format, &total.digits[side],
                                            side == COLUMN_X, table->len > 0);
    return true;
}
