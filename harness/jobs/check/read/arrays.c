#include "harness/jobs/check/read/arrays.h"

#include "harness/data/array.h"
#include "harness/jobs/check/read/names.h"
#include "harness/support/numbers.h"

/* Column `index` of an array that has `breadth` of them, or if `transposed`, that row. */
static Column column_at(const Array *array, uint64_t breadth, bool transposed, uint64_t index) {
    const bool interleaved = array->fortran == transposed;
    Column column = array->column;
    column.offset += index * column.stride * (interleaved ? 1 : array->count / breadth);
    column.stride *= interleaved ? breadth : 1;
    return column;
}

/* Settles the types that the columns are read as. */
static bool add_output(Dump *dump, const char *name, uint64_t rows, Column x, Column y,
                       GError **error) {
    const DumpOptions *options = &dump->options;
    if (!y.stored && !options->scale)
        return fail(
            error, ERROR_INPUT,
            "%s holds integers, but outputs must be floats: for fixed-point values, give "
            "their --scale%s",
            y.input->name,
            y.is_signed ? "" : ", or if these are the bit patterns of floats, give their --type");
    const Type *input = options->input ? options->input : x.type;
    const Type *given = options->scale ? &TYPES[TYPE_F64] : options->type;
    const bool mixed = !given && !input && x.stored && x.stored != y.stored;
    if (mixed)
        dump_note(dump, "The inputs are %s and the outputs %s; both are read as the wider type.",
                  x.stored->title, y.stored->title);
    if (!x.stored && !input)
        dump_note(dump, "The inputs are integers.");
    y.type = given ? given : mixed && x.width > y.width ? x.stored : y.stored;
    y.scale = options->scale;
    y.zero = options->zero;
    x.type = input ? input : y.type;
    x.exact = !given && !options->input;
    const Output output = {g_strdup(name), rows, {x, y}, given ? "given" : "dtype", .rounded = {0}};
    g_array_append_val(dump->outputs, output);
    return true;
}

/* One array with a row for each point. */
static bool read_table(Dump *dump, const Array *array, GError **error) {
    const char *columns = dump->options.columns;
    const bool one_row = array->axes == 1 && text_matches(array->shape, "^\\(1, \\d+\\)");
    if (array->axes != 2 && !(one_row && (columns || array->count == 2)))
        return fail(error, ERROR_INPUT,
                    "%s has the shape %s: give one array of N rows and 2 columns, or two files, "
                    "inputs then outputs",
                    dump->name, array->shape);
    const bool transposed = array->lead == 2 && array->count > 4 && !columns;
    const uint64_t breadth = transposed ? 2 : array->count / (one_row ? 1 : array->lead);
    if (transposed)
        dump_note(dump, "The array has 2 rows, which are read as the inputs and the outputs.");
    if (!columns && breadth > 2)
        return fail(error, ERROR_INPUT,
                    "%s has the columns 1 to %s: pick the input and the outputs by number, with "
                    "--columns IN,OUT",
                    dump->name, number_count(breadth).text);
    Picks picks = {2, {0, 1}};
    if (columns && !names_pick(NULL, breadth, columns, &picks, error))
        return fail_within(error, "%s: ", dump->name);
    for (size_t i = 1; i < picks.count; i++)
        if (!add_output(dump, picks.count > 2 ? names_title(NULL, picks.at[i]).text : NULL,
                        array->count / breadth, column_at(array, breadth, transposed, picks.at[0]),
                        column_at(array, breadth, transposed, picks.at[i]), error))
            return false;
    return true;
}

/* An array with a column for each value of --for. Without `inputs`, its rows are 0, 1, 2... */
static bool read_grid(Dump *dump, const Array *inputs, const Array *array, GError **error) {
    const uint64_t breadth = dump->options.breadth;
    const uint64_t rows = array->count / breadth;
    const bool one_row = array->axes == 1 && array->count == breadth;
    const bool transposed = array->count / array->lead != breadth;
    if (!one_row && (array->axes != 2 || (transposed && array->lead != breadth)))
        return fail(error, ERROR_INPUT,
                    "%s has the shape %s, but --for needs a row for each position and %s columns; "
                    "if it holds each frequency twice, list them so with --frequency @FILE",
                    dump->name, array->shape, number_count(breadth).text);
    if (inputs && inputs->count != rows)
        return fail(error, ERROR_INPUT, "%s has %s positions, but %s has %s rows",
                    inputs->column.input->name, number_count(inputs->count).text, dump->name,
                    number_count(rows).text);
    if (rows == breadth)
        dump_note(dump, "The array is square. If its positions run along the columns, save its "
                        "transpose.");
    if (!inputs)
        dump_note(dump, "The rows are taken as the positions from 0; a file before the table "
                        "gives others.");
    Column x = inputs ? inputs->column : (Column){0};
    x.type = x.stored ? x.stored : input_named("i32");
    for (uint64_t k = 0; k < breadth; k++)
        if (!add_output(dump, NULL, rows, x, column_at(array, breadth, transposed, k), error))
            return false;
    return true;
}

/* "gpu" for results/gpu.npy, unless another file has that name too. */
static char *output_name(const Dump *dump, const char *path) {
    g_autofree char *own = g_filename_display_basename(path);
    int alike = 0;
    FOR_EACH(const Input, file, dump->files) {
        g_autofree char *other = g_filename_display_basename(file->name);
        alike += file_index && g_str_equal(own, other);
    }
    return alike > 1 ? g_filename_display_name(path) : text_substitute(own, "(?<=.)\\.npy$", "");
}

static bool read_pair(Dump *dump, const Array *x, const Array *y, GError **error) {
    const char *inputs = x->column.input->name;
    const char *outputs = y->column.input->name;
    if (x->count != y->count)
        return fail(error, ERROR_INPUT, "%s has %s values, but %s has %s", inputs,
                    number_count(x->count).text, outputs, number_count(y->count).text);
    if ((x->fortran && x->axes > 1) != (y->fortran && y->axes > 1) ||
        (x->axes > 1 && y->axes > 1 && !g_str_equal(x->shape, y->shape)))
        return fail(error, ERROR_INPUT,
                    "%s and %s differ in shape or in memory order, so their values cannot be "
                    "paired: save both after .ravel()",
                    inputs, outputs);
    if (x->patterns && !y->patterns && !dump->options.input)
        dump_note(dump, "The inputs are read as bit patterns; without --type, they are integers.");
    g_autofree char *name = dump->files->len > 2 ? output_name(dump, outputs) : NULL;
    return add_output(dump, name, x->count, x->column, y->column, error);
}

static bool open_file(const Dump *dump, guint index, Array *array, GError **error) {
    const DumpOptions *options = &dump->options;
    const Input *file = dump->files->pdata[index];
    const bool grid = options->breadth > 1;
    const bool of_inputs = dump->files->len > 1 && index == 0;
    const Type *given = of_inputs && (options->input || grid) ? options->input : options->type;
    const bool npy = input_starts_with(file, NPY_MAGIC);
    if (grid && (options->columns || !npy || dump->files->len > 2))
        return fail(error, ERROR_INPUT,
                    "with --for, give a .npy array with a row for each position and a column for "
                    "each value, after a .npy of positions unless they count from 0; --columns "
                    "does not apply");
    if (!npy && !given && options->scale)
        return fail(error, ERROR_INPUT,
                    "%s is not .npy: with --scale, give .npy arrays or one text file", file->name);
    return array_open(file, given, array, error);
}

bool arrays_read(Dump *dump, GError **error) {
    const bool grid = dump->options.breadth > 1;
    Array first;
    if (!open_file(dump, 0, &first, error))
        return false;
    if (dump->files->len == 1)
        return grid ? read_grid(dump, NULL, &first, error) : read_table(dump, &first, error);
    for (guint i = 1; i < dump->files->len; i++) {
        Array outputs;
        if (!open_file(dump, i, &outputs, error) ||
            !(grid ? read_grid : read_pair)(dump, &first, &outputs, error))
            return false;
    }
    return true;
}
