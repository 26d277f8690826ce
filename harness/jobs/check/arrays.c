#include "harness/jobs/check/arrays.h"

#include "harness/jobs/check/columns.h"
#include "harness/support/numbers.h"

/* Points the column at the values that follow the header, and gives their size. */
static uint64_t locate(Input *input, const NpyHeader *header, Column *column) {
    *column = header->column;
    column->file = g_steal_fd(&input->file);
    column->stride = (uint64_t)column->width / 8;
    return input->size - column->offset;
}

static bool open_npy(Input *input, const Type *given, NpyHeader *header, Column *column,
                     GError **error) {
    if (!npy_read_header(input, given && format_is_integer(given->format) ? NULL : given, header,
                         error))
        return false;
    const uint64_t size = locate(input, header, column);
    const uint64_t promised = header->count * column->stride;
    if (size < promised)
        return fail(error, ERROR_INPUT,
                    "%s is cut short: its header promises %s bytes of values, for the shape %s, "
                    "but it holds %s",
                    input->name, number_count(promised).text, header->shape,
                    number_count(size).text);
    return size == promised ||
           fail(error, ERROR_INPUT,
                "%s goes on after its array of shape %s: save one array in each file", input->name,
                header->shape);
}

/* Raw values may begin with any bytes, but not with a stretch of digits and no control codes. */
static bool looks_like_text(const Input *input) {
    size_t numeric = 0;
    size_t controls = 0;
    for (size_t i = 0; i < input->head_size; i++) {
        const char c = input->head[i];
        numeric += c && strchr("0123456789.,;-+ex \t\r\n", c);
        controls += c && g_ascii_iscntrl(c) && !g_ascii_isspace(c);
    }
    return input_is_text(input) && !controls && 3 * numeric > input->head_size &&
           (memchr(input->head, '\n', input->head_size) || 3 * numeric > 2 * input->head_size);
}

static bool open_raw(Input *input, const Type *type, NpyHeader *header, Column *column,
                     GError **error) {
    if (looks_like_text(input))
        return fail(error, ERROR_INPUT,
                    "%s is text, which must have the inputs and the outputs in one file: join two "
                    "with '%s INPUTS OUTPUTS | sinescope check -'",
                    input->name, memchr(input->head, '[', input->head_size) ? "cat" : "paste");
    if (!type)
        return fail(error, ERROR_INPUT,
                    "%s is neither text nor .npy; only if it holds bare little-endian floats, with "
                    "no header, give their --type",
                    input->name);
    const Format format = type->format;
    const Column whole = {.width = format.precision - 1, .is_signed = format.kind == FORMAT_SIGNED};
    *header = (NpyHeader){.column = format_is_integer(format)
                                        ? whole
                                        : (Column){.width = format.width, .stored = type},
                          .axes = 1};
    const uint64_t size = locate(input, header, column);
    header->count = size / column->stride;
    return size % column->stride == 0 ||
           fail(error, ERROR_INPUT, "%s has %s bytes, which is no whole number of %s values",
                input->name, number_count(size).text, type->name);
}

/* The type that the user gave for one side, or NULL. The float64 of a scale says how values are
 * scored, and nothing of how they are stored. */
static const Type *given_type(const Dump *dump, int side) {
    if (side == COLUMN_X && dump->input)
        return dump->input;
    return dump->scale ? NULL : dump->type;
}

static bool settle_type(Dump *dump, GError **error) {
    const Type *x = dump->columns[COLUMN_X].stored;
    const Type *y = dump->columns[COLUMN_Y].stored;
    if (!y && !dump->scale)
        return fail(error, ERROR_INPUT,
                    "%s holds integers, but outputs must be floats: for fixed-point values, give "
                    "their --scale%s",
                    dump->name,
                    dump->columns[COLUMN_Y].is_signed
                        ? ""
                        : ", or if these are the bit patterns of floats, give their --type");
    if (!x && !dump->input)
        dump_note(dump, "The inputs are integers.");
    if (dump->type || !y)
        return true;
    x = dump->input ? NULL : x;
    dump->type = x && x->format.width > y->format.width ? x : y;
    dump->type_source = "dtype";
    if (x && x != y)
        dump_note(dump, "The inputs are %s and the outputs %s; both are read as the wider type.",
                  x->title, y->title);
    return true;
}

bool arrays_open_table(Dump *dump, Input *input, const char *columns, GError **error) {
    Column *x = &dump->columns[COLUMN_X];
    Column *y = &dump->columns[COLUMN_Y];
    NpyHeader header;
    if (!open_npy(input, given_type(dump, COLUMN_Y), &header, x, error))
        return false;
    const bool one_row = g_str_equal(header.shape, "(1, 2)");
    if (header.axes != 2 && !one_row)
        return fail(error, ERROR_INPUT,
                    "%s has the shape %s: give one array of N rows and 2 columns, or two files, "
                    "inputs then outputs",
                    input->name, header.shape);

    const uint64_t height = one_row ? 1 : header.lead;
    const uint64_t breadth = header.count / height;
    const bool transposed = height == 2 && breadth > 2 && !columns;
    if (transposed)
        dump_note(dump, "The array has 2 rows, which are read as the inputs and the outputs.");
    const uint64_t count = transposed ? height : breadth;
    dump->rows = header.count / count;
    size_t picked[COLUMN_COUNT] = {0, 1};
    if (!columns && count > 2)
        return fail(error, ERROR_INPUT,
                    "%s has the columns 1 to %s: pick the input and the output by number, with "
                    "--columns IN,OUT",
                    input->name, number_count(count).text);
    if (columns && !columns_pick(columns, count, NULL, picked, error)) {
        g_prefix_error(error, "%s: ", input->name);
        return false;
    }

    const bool interleaved = header.fortran == transposed;
    const uint64_t between_columns = x->stride * (interleaved ? 1 : dump->rows);
    x->stride *= interleaved ? count : 1;
    *y = *x;
    x->offset += picked[COLUMN_X] * between_columns;
    y->offset += picked[COLUMN_Y] * between_columns;
    return settle_type(dump, error);
}

bool arrays_open_pair(Dump *dump, Input *inputs, Input *outputs, GError **error) {
    Input *const files[COLUMN_COUNT] = {inputs, outputs};
    NpyHeader headers[COLUMN_COUNT];
    for (int side = 0; side < COLUMN_COUNT; side++) {
        const Type *given = given_type(dump, side);
        const bool npy = input_starts_with(files[side], NPY_MAGIC);
        if (!npy && !given && dump->scale)
            return fail(error, ERROR_INPUT,
                        "%s is not .npy: with --scale, give .npy arrays or one text file",
                        files[side]->name);
        if (!(npy ? open_npy : open_raw)(files[side], given, &headers[side], &dump->columns[side],
                                         error))
            return false;
    }
    const NpyHeader *x = &headers[COLUMN_X];
    const NpyHeader *y = &headers[COLUMN_Y];
    if (x->count != y->count)
        return fail(error, ERROR_INPUT, "%s has %s values, but %s has %s", inputs->name,
                    number_count(x->count).text, outputs->name, number_count(y->count).text);
    const bool by_columns = x->fortran && x->axes > 1;
    if (by_columns != (y->fortran && y->axes > 1) ||
        (x->axes > 1 && y->axes > 1 && !g_str_equal(x->shape, y->shape)))
        return fail(error, ERROR_INPUT,
                    "%s and %s differ in shape or in memory order, so their values cannot be "
                    "paired: save both after .ravel()",
                    inputs->name, outputs->name);
    if (x->patterns && !y->patterns && !dump->input)
        dump_note(dump, "The inputs are read as bit patterns; without --type, they are integers.");
    dump->rows = x->count;
    return settle_type(dump, error);
}

/* The positions of a table's rows: those of a file, or else 0, 1, 2 and so on. */
static bool open_positions(Dump *dump, Input *inputs, GError **error) {
    Column *x = &dump->columns[COLUMN_X];
    NpyHeader header;
    if (!inputs) {
        *x = (Column){.file = -1, .width = 64, .counted = true};
        dump->input = dump->input ? dump->input : input_named("i32");
        dump_note(
            dump,
            "The rows are taken as the positions from 0; a file before the table gives others.");
        return true;
    }
    if (!open_npy(inputs, dump->input, &header, x, error))
        return false;
    dump->input = dump->input ? dump->input : x->stored ? x->stored : input_named("i32");
    return header.count == dump->rows ||
           fail(error, ERROR_INPUT, "%s has %s positions, but %s has %s rows", inputs->name,
                number_count(header.count).text, dump->name, number_count(dump->rows).text);
}

bool arrays_open_grid(Dump *dump, Input *inputs, Input *outputs, GError **error) {
    Column *y = &dump->columns[COLUMN_Y];
    NpyHeader header;
    if (!open_npy(outputs, given_type(dump, COLUMN_Y), &header, y, error))
        return false;
    const bool one_row = header.axes == 1 && header.count == dump->breadth;
    const bool transposed = header.count / header.lead != dump->breadth;
    if (!one_row && (header.axes != 2 || (transposed && header.lead != dump->breadth)))
        return fail(error, ERROR_INPUT,
                    "%s has the shape %s, but --for needs a row for each position and %s columns; "
                    "if it holds each frequency twice, save one copy",
                    outputs->name, header.shape, number_count(dump->breadth).text);
    dump->rows = header.count / dump->breadth;
    if (dump->rows == dump->breadth)
        dump_note(dump, "The array is square. If its positions run along the columns, save its "
                        "transpose.");
    const bool interleaved = header.fortran == transposed;
    dump->step = y->stride * (interleaved ? 1 : dump->rows);
    y->stride *= interleaved ? dump->breadth : 1;
    return open_positions(dump, inputs, error) && settle_type(dump, error);
}

/* Unsigned integers are bit patterns only for bfloat16, which NumPy can hold in no other way. */
bool arrays_open_inputs(Dump *dump, Input *inputs, NpyHeader *header, GError **error) {
    const bool npy = input_starts_with(inputs, NPY_MAGIC);
    const Type *given = npy && dump->input != &TYPES[TYPE_BF16] ? NULL : dump->input;
    if (!(npy ? open_npy : open_raw)(inputs, given, header, &dump->columns[COLUMN_X], error))
        return false;
    dump->rows = header->count;
    return true;
}
